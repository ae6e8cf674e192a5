"""`tuios tmux` as the fuzzer runs it: the real command, but only inside the fence."""

import sys

from tuios_py.tmux.main import main

from .fence import enter_world

if __name__ == "__main__":
    enter_world()
    main(sys.argv[1:], is_link=False)
