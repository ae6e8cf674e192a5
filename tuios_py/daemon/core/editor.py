"""The command line that opens a file at a line in the user's editor."""

import shlex
import shutil
from pathlib import Path

from tuios_py.daemon.core.environment import Environment
from tuios_py.errors import TuiosError

_FALLBACKS = ("vim", "vi", "nano")
# These take FILE:LINE:COLUMN, after the flags that have them wait. The others take +LINE.
_WITH_COLONS = {
    **dict.fromkeys(["code", "codium", "cursor"], ("--wait", "--goto")),
    **dict.fromkeys(["subl", "zed"], ("--wait",)),
    **dict.fromkeys(["hx", "helix"], ()),
}


def editor_command(environment: Environment, file: Path, line: int, column: int = 1) -> list[str]:
    """`file` is absolute, so it cannot be taken for an option."""
    named = (environment.variables.get(name, "").strip() for name in ("EDITOR", "VISUAL"))
    found = filter(environment.has_program, _FALLBACKS)
    if not (editor := next(filter(None, named), None) or next(found, None)):
        raise TuiosError("No editor was found.", "Set EDITOR before you start the session.")
    try:
        words = [editor] if shutil.which(editor) else shlex.split(editor)
    except ValueError as error:
        raise TuiosError(f"Cannot read the editor {editor!r}: {error}.", "Fix EDITOR.") from None
    if (flags := _WITH_COLONS.get(Path(words[0]).name)) is None:
        return [*words, f"+{line}", str(file)]
    return [*words, *flags, f"{file}:{line}:{column}"]
