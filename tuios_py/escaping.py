"""Output that cannot act on a terminal, with every other character left as it is."""

import re

# Control characters but tab and line feed, and the marks that reorder text.
CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
# A lone surrogate stands for a byte of a file's name, and would be written as that byte.
_UNSAFE = rf"{CONTROL}|[\ud800-\udfff]"


def as_text(text: str) -> str:
    """Unlike `printable`, this keeps lines, and the icons and joiners that a pane may show."""
    return re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text)


def as_json_text(json: bytes) -> bytes:
    """The same value. An encoder need escape only the controls below the space."""
    return re.sub(CONTROL, lambda found: f"\\u{ord(found[0]):04x}", json.decode()).encode()
