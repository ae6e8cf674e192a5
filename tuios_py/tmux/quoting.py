"""Text as tmux writes it out, so that it can be read back or shown on one line."""

import os
import re

_LETTERS = dict(zip("\0\a\b\f\n\r\t\v\\", "0abfnrtv\\", strict=True))
_UNSEEN = r"\x00-\x1f\x7f-\x9f\udc80-\udcff\\"


def visible(text: str, also: str = "") -> str:
    """With a backslash before the characters of `also`, and escapes for those that do not show."""

    def escape(found: re.Match[str]) -> str:
        char = found[0]
        if char in _LETTERS or char in also:
            return "\\" + _LETTERS.get(char, char)
        return "".join(f"\\{byte:03o}" for byte in os.fsencode(char))

    escaped = re.sub(f"[{_UNSEEN}{also}]", escape, text)
    return re.sub(r"\$(?=[A-Za-z_{])", r"\\$", escaped) if '"' in also else escaped


def quoted(text: str) -> str:
    """As one word of a command."""
    quote = '"' if re.search(r"[ #';${}%]", text) else "'" if '"' in text else ""
    if not text:
        return "''"
    if len(text) == 1 and text != " " and (quote or text == "~"):
        return "\\" + text
    text = visible(text, '"' if quote == '"' else "")
    return quote + "\\" * (text[0] == "~" and quote != "'") + text + quote
