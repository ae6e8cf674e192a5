"""What the fuzzer makes of a screen."""

import pytest

from tuios_py.fuzz.tui.echo import Echo
from tuios_py.fuzz.tui.exclusions import Exclusions
from tuios_py.fuzz.tui.model import Model
from tuios_py.fuzz.tui.reading import read
from tuios_py.fuzz.tui.views import Role, Viewer, fingerprint
from tuios_py.harness import Cursor, Screen
from tuios_py.harness.emulators import DEFAULT_EMULATOR, create_emulator
from tuios_py.harness.tape import format_tape


def reading_of(text):
    emulator = create_emulator(DEFAULT_EMULATOR, 60, 8)
    emulator.feed(text.replace("\n", "\r\n").encode())
    cells = tuple(tuple(emulator.row(y)) for y in range(8))
    return read(Screen(cells, Cursor(*emulator.cursor(), emulator.mode(25))))


def offered(text, role, exclude=(), has_mouse=True):
    view = Viewer(Echo(), Exclusions(exclude), False).view(reading_of(text), has_mouse)
    return [format_tape(each.commands).strip() for each in view.actions if each.role is role]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("^X Exit   ^O Write Out", "Ctrl+x Ctrl+o"),
        ("Ctrl-Q quits, M-f finds, alt+enter zooms", "Ctrl+q Alt+f Alt+Enter"),
        ("F1Help  F10Quit", "F1 F10"),
        ("1Help 2Menu", "F1 F2"),
        ("q:Back  s:Save", "q s"),
        ("(o)verwrite or [c]ancel", "o c"),
        ("Really? y/n", "y n"),
        ("Press g to go on", "g"),
        ("↑ up • ? help", "Up ?"),
        (" 1. First\n 2) Second", "1 2"),
        ("\x1b[1m d \x1b[mDark mode", "d"),
        ("\x1b[4mF\x1b[mile", "f Alt+f"),
        ("Nothing here names any key, at 12:30 or in /usr/lib.", ""),
    ],
)
def test_the_keys_that_hints_name(text, keys):
    assert {hint.key for hint in reading_of(text).hints} == {*keys.split()}


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [("Save it?\n\n     < OK >", 8, 2), ("漢字  [ Go ]", 9, 0), ("▔▔▔▔▔▔\n Next\n▁▁▁▁▁▁", 3, 1)],
)
def test_a_button_is_clicked_in_its_middle(text, x, y):
    click = f"Mouse Press Left {x} {y}\nMouse Release Left {x} {y}"
    assert offered(text, Role.BUTTON) == [click]
    assert offered(text, Role.BUTTON, has_mouse=False) == []


def test_labels_are_parted_by_gaps_lines_and_styles():
    text = "File Edit View\n│Open file│  Recent\nplain \x1b[7mchosen\x1b[m \x1b[8msecret"
    labels = [each.text for each in reading_of(text).labels]
    assert labels == ["File", "Edit", "View", "Open file", "Recent", "plain", "chosen"]


@pytest.mark.parametrize("mark", ["( )", "[x]", "▐X▌", "  ○"])
def test_a_check_box_or_a_radio_button_is_clicked_on_its_label(mark):
    assert offered(f"{mark} Weekly", Role.TICK) == ["Mouse Press Left 7 0\nMouse Release Left 7 0"]


def test_a_tick_that_only_changes_colour_changes_the_state():
    on, off = (reading_of(f"▐\x1b[38;5;{color}mX\x1b[m▌ Encrypt") for color in (115, 16))
    assert fingerprint(on) != fingerprint(off)


def test_a_button_that_is_dimmed_behind_a_dialog_is_no_button():
    text = "\x1b[48;5;233;38;5;236m[ Behind ]  \x1b[38;5;253m[ OK ]"
    assert offered(text, Role.BUTTON) == ["Mouse Press Left 15 0\nMouse Release Left 15 0"]


def test_a_box_with_room_is_a_field_but_the_gap_between_two_dialogs_is_not():
    top, room, bottom = "╭────────────╮", "│            │", "╰────────────╯"
    assert reading_of(f"{top}\n{room}\n{bottom}").fields == ((3, 1),)
    assert reading_of(f"{top}\n{room}\n{top}").fields == ()


def test_words_that_a_screen_asks_for_come_before_its_other_words():
    text = "Say 'yes please' or DROP.\nSpeed: slow|fast"
    asked = {"Type yes please", "Type DROP", "Type slow", "Type fast"}
    assert {*offered(text, Role.SUGGESTION)} == asked
    assert "Type Speed" in offered(text, Role.WORD)


def test_an_excluded_key_is_neither_pressed_nor_typed():
    text = "q:Quit  s:Save  'quota' 'size'"
    for role, kept, dropped in [
        (Role.HINT, "Key s", "Key q"),
        (Role.SUGGESTION, "Type size", "Type quota"),
    ]:
        assert {kept, dropped} & {*offered(text, role)} == {kept, dropped}
        assert {kept, dropped} & {*offered(text, role, exclude=["q"])} == {kept}


def kinds_among(*screens):
    """Each screen is what was typed, and what was then shown."""
    model, echo = Model(), Echo()
    viewer = Viewer(echo, Exclusions([]), False)
    for typed, text in screens:
        echo.notice(typed, reading := reading_of(text))
        model.locate(viewer.view(reading, True), None)
    return len(model.kinds)


def test_a_clock_a_spinner_or_a_selection_makes_no_new_kind_of_screen():
    first = "Inbox  Mon 23:59:59 PM ⠋\n\x1b[7mone\x1b[m\ntwo\x1b[?25l"
    later = "Inbox  Tue 00:00:01 AM ⠙\none\n\x1b[7mtwo\x1b[m\x1b[?25l"
    assert kinds_among(("", first), ("", later)) == 1
    assert kinds_among(("", first), ("", first.replace("Inbox", "Delete all of these?"))) == 2


def test_an_echo_makes_no_new_kind_of_screen():
    words = "alpha beta gamma delta omega"
    assert kinds_among(("", "Name: "), (words, f"Name: {words}")) == 1
    assert kinds_among(("", "Name: "), ("x", f"Name: {words}")) == 2


def test_an_echo_that_looks_like_a_hint_makes_no_new_kind_of_screen():
    assert kinds_among(("", "Notes\n"), ("s:Save", "Notes\ns:Save")) == 1
    assert kinds_among(("", "Notes\n"), ("[B[B", "Notes\n[B[B")) == 1
