"""Facts about keys that decoding, encoding and chords share."""

from msgspec.structs import replace

from tuios_py.input.events import LOCKS, Key, Mod, NamedKey

# The kitty protocol numbers its keys in this private-use block.
FUNCTIONAL = range(0xE000, 0xF900)

# Keys that xterm sends as CSI or SS3 and a letter.
LETTER_KEYS: dict[int, str] = {
    NamedKey.UP: "A",
    NamedKey.DOWN: "B",
    NamedKey.RIGHT: "C",
    NamedKey.LEFT: "D",
    NamedKey.KP_BEGIN: "E",
    NamedKey.END: "F",
    NamedKey.HOME: "H",
    NamedKey.F1: "P",
    NamedKey.F2: "Q",
    NamedKey.F3: "R",
    NamedKey.F4: "S",
}

# Keys that it sends as CSI, a number and a tilde.
TILDE_KEYS: dict[int, int] = {
    NamedKey.INSERT: 2,
    NamedKey.DELETE: 3,
    NamedKey.PAGE_UP: 5,
    NamedKey.PAGE_DOWN: 6,
    **dict(enumerate((15, 17, 18, 19, 20, 21, 23, 24), NamedKey.F5)),
    **dict(enumerate((25, 26, 28, 29, 31, 32, 33, 34), NamedKey.F13)),
}

# Each keypad key's twin on the main keyboard.
KEYPAD: dict[int, int] = {
    **dict(enumerate(b"0123456789./*-+\r=,", NamedKey.KP_0)),
    NamedKey.KP_LEFT: NamedKey.LEFT,
    NamedKey.KP_RIGHT: NamedKey.RIGHT,
    NamedKey.KP_UP: NamedKey.UP,
    NamedKey.KP_DOWN: NamedKey.DOWN,
    NamedKey.KP_PAGE_UP: NamedKey.PAGE_UP,
    NamedKey.KP_PAGE_DOWN: NamedKey.PAGE_DOWN,
    NamedKey.KP_HOME: NamedKey.HOME,
    NamedKey.KP_END: NamedKey.END,
    NamedKey.KP_INSERT: NamedKey.INSERT,
    NamedKey.KP_DELETE: NamedKey.DELETE,
}

# The letter after SS3 while the keypad is in application mode.
APPLICATION_KEYPAD: dict[int, str] = {
    key: "X" if key == NamedKey.KP_EQUAL else chr(twin + 64)
    for key, twin in KEYPAD.items()
    if twin < 128
}

US_SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))

# The letter rows of the usual layouts of other scripts, for hosts that do not say which key it was.
# Where two layouts put one letter on different keys, the later counts.
_US_ROWS = "qwertyuiop[]asdfghjkl;'zxcvbnm,./"
_LAYOUTS = {
    "Belarusian": "йцукенгшўзх'фывапролджэячсмітьбю.",
    "Ukrainian": "йцукенгшщзхїфівапролджєячсмитьбю.",
    "Russian": "йцукенгшщзхъфывапролджэячсмитьбю.",
    "Greek": ";ςερτυθιοπ[]ασδφγηξκλ;'ζχψωβνμ,./",
    "Hebrew": "/'קראטוןםפ][שדגכעיחלךף,זסבהנמצתץ.",
    "Persian": "ضصثقفغعهخحجچشسیبلاتنمکگظطزرذدپو./",
    "Arabic": "ضصثقفغعهخحجدشسيبلاتنمكطئءؤرﻻىةوزظ",
    "Georgian": "ქწერტყუიოპ[]ასდფგჰჯკლ;'ზხცვბნმ,./",
    "Thai": "ๆไำพะัีรนยบลฟหกดเ้่าสวงผปแอิืทมใฝ",
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ[]ㅁㄴㅇㄹㅎㅗㅓㅏㅣ;'ㅋㅌㅊㅍㅠㅜㅡ,./",
}
_US_PLACES = {
    ord(letter): ord(place)
    for rows in _LAYOUTS.values()
    for letter, place in zip(rows, _US_ROWS, strict=True)
}


def is_text(code: int) -> bool:
    """Whether a code point can be typed: neither a control nor a surrogate."""
    return 0x20 <= code < 0x7F or 0xA0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF


def is_character(code: int) -> bool:
    """Whether a key code stands for a character, as opposed to a named key."""
    return is_text(code) and code not in FUNCTIONAL


def other_case(character: str) -> str:
    """The other case of a letter, where each leads back to the other (unlike ß and SS)."""
    other = character.swapcase()
    return other if len(other) == 1 and other.swapcase() == character else character


def with_shift(character: str) -> str:
    """What Shift makes of a character, for when the host does not say."""
    return other_case(character) if character.islower() else US_SHIFTED.get(character, character)


def character_of(key: Key) -> str:
    """The character on a key under its Shift and Caps Lock; "" for a named key."""
    code = KEYPAD.get(key.code, key.code)
    if not is_character(code):
        return ""
    character = chr(code)
    if Mod.SHIFT in key.mods and key.code not in KEYPAD:
        character = chr(key.shifted) if is_text(key.shifted) else with_shift(character)
    return other_case(character) if Mod.CAPS_LOCK in key.mods else character


def latin_code(key: Key) -> int:
    """The code that shortcuts go by. Dvorak keeps its own letters; Cyrillic borrows the US ones."""
    if key.code <= 0x7F or not is_character(key.code):
        return key.code
    return key.base or _US_PLACES.get(key.code, key.code)


def with_text(key: Key) -> Key:
    """Fill in what a key types, unless it is a shortcut."""
    if key.is_release or key.mods & ~(Mod.SHIFT | LOCKS):
        return key
    return replace(key, text=character_of(key))


def character_key(character: str, mods: Mod = Mod.NONE) -> Key:
    """The key behind a character, as far as the character tells."""
    code = ord(character)
    if code in FUNCTIONAL:
        return Key(0, mods, text=character)
    if character.isupper() and (lower := other_case(character)) != character:
        return with_text(Key(ord(lower), mods | Mod.SHIFT, shifted=code))
    return with_text(Key(code, mods))
