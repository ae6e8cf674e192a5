"""What the program in a pane has asked of its keyboard and mouse."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class InputModes:
    application_cursor: bool = False
    application_keypad: bool = False
    backspace_sends_bs: bool = False
    newline_mode: bool = False
    kitty_flags: int = 0
    modify_other_keys: int = 0
    mouse_tracking: int = 0
    """The mode that is set: 0, 9, 1000, 1002 or 1003."""
    mouse_format: int = 0
    """The mode that is set: 0, 1005, 1006, 1015 or 1016."""
    bracketed_paste: bool = False
    cell_pixels: tuple[int, int] = (0, 0)
    """The width and height of a cell, for mouse format 1016. 0 if they are unknown."""
