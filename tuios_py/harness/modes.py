"""The DEC private modes that trouble the next program if one is left switched."""

# Each with the state that does harm, and its name.
DIRTY_MODES = {
    1049: (True, "alternate screen"),
    1047: (True, "alternate screen"),
    47: (True, "alternate screen"),
    25: (False, "hidden cursor"),
    1: (True, "application cursor keys"),
    6: (True, "origin mode"),
    7: (False, "no autowrap"),
    9: (True, "mouse tracking"),
    1000: (True, "mouse tracking"),
    1002: (True, "mouse tracking"),
    1003: (True, "mouse tracking"),
    1006: (True, "SGR mouse reports"),
    1004: (True, "focus reports"),
    2004: (True, "bracketed paste"),
    2026: (True, "synchronized output"),
    2031: (True, "colour scheme reports"),
    2048: (True, "size reports"),
}
