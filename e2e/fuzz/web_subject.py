"""`tuios web` as the fuzzer runs it: the real server, whose tabs get the fuzzer's frontend."""

import asyncio
import sys
from typing import Any

from tuios_py.cli.main import main
from tuios_py.web import tabs

from . import claims
from .fence import enter_world


def _start_the_subject_for_tabs() -> None:
    start = asyncio.create_subprocess_exec

    async def start_subject(*argv: str, env: dict[str, str], **options: Any) -> Any:
        words = [f"{__package__}.subject" if word == "tuios_py" else word for word in argv]
        return await start(*words, env=env | {claims.FILE_VARIABLE: claims.PAGE_FILE}, **options)

    asyncio.create_subprocess_exec = start_subject  # type: ignore[assignment]


def _report_how_frontends_end() -> None:
    """None is killed for being slow to leave, so that one which hangs is noticed."""
    relay = tabs.Tab._relay

    async def relay_and_report(tab: tabs.Tab, process: asyncio.subprocess.Process) -> None:
        await relay(tab, process)
        if process.returncode:
            print(f"a frontend ended with {process.returncode}", file=sys.stderr)

    tabs.Tab._relay = relay_and_report  # type: ignore[assignment, method-assign]
    tabs._kill = lambda process: None


if __name__ == "__main__":
    enter_world()
    _start_the_subject_for_tabs()
    _report_how_frontends_end()
    main()
