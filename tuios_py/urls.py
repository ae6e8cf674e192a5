"""Which URLs may be opened. Any other scheme could start a program of the pane's choosing."""

from tuios_py.errors import TuiosError
from tuios_py.wording import printable, shorten

SCHEMES = ("http", "https", "file", "mailto")
LENGTH_LIMIT = 2048


def require_openable(url: str) -> str:
    """Returns its scheme."""
    scheme = url.partition(":")[0].lower()
    if scheme not in SCHEMES or ":" not in url:
        advice = "Only http, https, file and mailto links open."
        raise TuiosError(printable(f"{shorten(url)} was not opened."), advice)
    if len(url) > LENGTH_LIMIT or not url.isprintable():
        problem = f"That link has hidden characters, or more than {LENGTH_LIMIT}."
        raise TuiosError(problem, "Copy it and look at it.")
    return scheme
