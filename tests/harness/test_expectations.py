"""Locators, expectations and snapshots, in Python and in tapes."""

import re
import sys
from pathlib import Path

import pytest

from tuios_py.harness import HarnessError, Mismatch, ProgramExited, WaitTimeout, expect
from tuios_py.harness.emulators import EMULATORS
from tuios_py.harness.matching import closest_line
from tuios_py.harness.tape import Player, TapeError, load_tape, parse_tape
from tuios_py.patterns import compile_pattern

FORM = [sys.executable, str(Path(__file__).with_name("form.py"))]
SCENE = (
    r"old\n\033[8mburied\033[m\n界 \033[1;31mOK\033[m ok \033[4:3mOK\033[m\n"
    r"\033[8msecret\033[38;5;8;28m 12:34\n\033]2;shop\007\007\007\033]52;c;aMOp\007"
    r"\033[?1h\033[5 qlast"
)
# The program takes its time, so only a check that is tried again can pass.
LATE = f"Set Size 20 3\nSpawn sh -c `sleep 0.2; printf '{SCENE}'; read x`\n"
HOLDS = [
    "Expect /OK ok/",
    'Expect "ok" +Within 6 0 2 1',
    "Expect /^last$/ +Line",
    "Expect /^old$/ +Not",
    r"Expect /^old\n\n界/ +History",
    "Expect /secret|buried/ +History +Not",
    'ExpectCount "OK" 2',
    "ExpectCount /(?i)ok/ 2 +Within 5 0 15 3",
    'ExpectStyle "OK" bold fg:1 bg:default no-underline +Nth 0',
    'ExpectStyle "OK" underline +Nth -1',
    'ExpectStyle "ok" bold +Not',
    "ExpectCursor 4 2 +Visible +Shape 5",
    'ExpectTitle "shop"',
    "ExpectTitle /^sh/",
    'ExpectClipboard "hé"',
    "ExpectBell",
    "ExpectBell 2",
    "ExpectMode ApplicationCursor On",
]
FAILS = {
    'Expect "ok" +Within 0 0 7 1': "nothing matches 'ok' within 7x1 at 0,0",
    "Expect /OK/ +Not": "but 'OK' does",
    "Expect /secret/": "nothing matches",
    'ExpectCount "OK" 1': "but it is 2, at 3,0 and 9,0",
    'ExpectStyle "OK" bold': "is at 3,0 and 9,0; choose one",
    'ExpectStyle "OK" bold +Nth 2': "there is no match 2",
    'ExpectStyle "OK ok" bold': "cell 5,0 has bold=False",
    'ExpectStyle "gone" bold +Not': "nothing matches",
    "ExpectCursor 4 1": "to be x=4, y=1, but it is x=4, y=2",
    "ExpectCursor +Hidden": "visible=True",
    'ExpectTitle "sho"': "but it is 'shop'",
    "ExpectClipboard /x/": "but it is 'hé'",
    "ExpectBell 1": "but it is 2",
    "ExpectBell +Not": "not to be 1 or more",
    "ExpectMode KittyFlags 1": "kitty_flags=0",
    'Click "ok"': "has not asked for the mouse",
}


@pytest.fixture
def player(tmp_path):
    with Player(golden_dir=tmp_path, cwd=tmp_path, timeout=20) as player:
        yield player


@pytest.fixture
def show(tuitest):
    def show(output, **options):
        terminal = tuitest.spawn(["printf", output], timeout=20, **options)
        terminal.wait_for_exit()
        return terminal

    return show


@pytest.mark.parametrize("emulator", EMULATORS)
def test_what_holds_and_what_does_not(player, emulator):
    player.emulator = emulator
    player.play(parse_tape(LATE + "Expect /last/\n" + "\n".join(HOLDS)))
    for line, message in FAILS.items():
        with pytest.raises(Mismatch, match=re.escape(message)) as caught:
            player.play(parse_tape(f"{line} @1ms"))
        assert caught.type is Mismatch
        assert str(caught.value).count("┌") == 1


@pytest.mark.parametrize("line", [HOLDS[0], HOLDS[6], HOLDS[8], *HOLDS[11:13], *HOLDS[14:]])
def test_an_expectation_waits(player, line):
    player.play(parse_tape(LATE + line))


def test_text_that_goes(player):
    script = r"printf busy; read x; sleep 0.2; printf '\033[2J'; read x"
    player.play(parse_tape(f"Spawn sh -c `{script}`\nWait /busy/"))
    busy = player.terminal.get_by_text("busy")
    with pytest.raises(WaitTimeout, match="/busy/ to go"):
        player.play(parse_tape("Wait /busy/ +Not @1ms"))
    with pytest.raises(Mismatch, match="to go, but it is at 0,0"):
        expect(busy, timeout=0).to_be_hidden()
    player.terminal.press("Enter")
    expect(busy).to_be_hidden()


@pytest.mark.parametrize("emulator", EMULATORS)
def test_concealed_text_matches_nowhere(show, emulator):
    terminal = show(SCENE, size=(20, 3), emulator=emulator)
    assert terminal.lines == ["界 OK ok OK", "       12:34", "last"]
    assert terminal.history == ["old", ""]
    assert terminal.find("secret") is None
    assert terminal.get_by_text("secret").count() == 0
    assert terminal.cell(0, 1).text == "s"
    with pytest.raises(ProgramExited):
        terminal.wait_for_text("secret")


def test_locators_count_cells(show):
    terminal = show("界e\u0301界 ab ab\\nab $ ")
    places = [match[:2] for match in terminal.get_by_text("ab").all()]
    assert places == [(6, 0), (9, 0), (0, 1)]
    assert terminal.get_by_text("ab").last.locate().center == (0, 1)
    assert terminal.get_by_text("ab").nth(1).within(1, 0, 79, 9).locate().x == 9
    assert len(terminal.get_by_regex("界 a").locate().cells) == 4
    assert terminal.get_by_text(re.compile(r"(?<=b )a")).locate().x == 9
    assert terminal.get_by_text("$ ").count() == 1
    assert terminal.get_by_text("界").within(1, 0, 3, 1).count() == 0
    with pytest.raises(HarnessError, match="has no cell on a screen of 80x24"):
        expect(terminal.get_by_text("x").within(0, 24, 1, 1)).to_be_hidden()
    with pytest.raises(ValueError, match="did you mean bold"):
        expect(terminal.get_by_text("$")).to_have_style(bolt=True)


def test_a_click_waits_for_the_mouse_and_lands_in_the_middle(player):
    script = r"stty raw; printf '界 Cancel'; sleep 0.2; printf '\033[?1003;1006h\n\r'; cat -v"
    tape = f'Spawn sh -c `{script}`\nClick "Cancel" +Right +Ctrl\nHover "界"\nWait /35;1;1M/'
    player.play(parse_tape(tape))
    assert player.terminal.line(1) == "^[[<18;6;1M^[[<18;6;1m^[[<35;1;1M"


URWID = """
import urwid
name, status = urwid.Edit("Name: "), urwid.Text("")
save = urwid.Button("Save", lambda _: status.set_text(("ok", f"Stored {name.edit_text}")))
lose = urwid.Button("Lose", lambda _: {}["gone"])
form = urwid.Filler(urwid.Pile([name, urwid.CheckBox("Gift"), save, lose, status]))
urwid.MainLoop(form, [("ok", "light green,bold", "")]).run()
"""


def test_an_urwid_app(tuitest):
    app = tuitest.spawn([sys.executable, "-c", URWID], timeout=60)
    app.wait_for_text("Name:")
    app.type("Ann")
    app.press("Down", "Space")
    expect(app.get_by_text("[X] Gift")).to_be_visible()
    app.get_by_text("Save").click()
    expect(app.get_by_text("Stored Ann")).to_have_style(bold=True, fg=10)
    app.get_by_text("Lose").click()
    app.wait_for_exit()
    assert str(app.crash()) == "KeyError: 'gone', in <lambda> (<string>:5)"


def test_a_textual_app(tuitest):
    app = tuitest.spawn(FORM, timeout=60)
    app.get_by_text("Your name").click()
    app.type("Zoë B!")
    app.get_by_text("Save").click()
    expect(app.get_by_text("Stored 1 for Zoë B!")).to_be_visible()
    app.get_by_text("Break").click()
    app.wait_for_exit()
    assert app.crash().exception == "LookupError"


def test_a_snapshot_waits_for_its_screen_and_so_does_an_update(player, tmp_path):
    script = "printf a; i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done; printf b; read x"
    tape = parse_tape(f"Spawn sh -c `{script}`\nSnapshot s")
    (tmp_path / "s.golden").write_text("ab")
    player.play(tape)
    if sys.platform == "linux":  # elsewhere a busy program cannot be told from an idle one
        (tmp_path / "s.golden").unlink()
        player.update = True
        player.play(tape)
        assert (tmp_path / "s.golden").read_text() == "ab"


def test_a_snapshot_of_a_region_with_masks(player, tmp_path):
    def tape(clock, process, word):
        return parse_tape(
            rf"Spawn printf 'top {process}\n界{word} \033[1m{clock}\033[m\n  pid {process}'"
            "\nSnapshot s +Styled +Within 1 1 20 2 +Mask /\\d+:\\d+/ +Mask 6 2 3 1"
        )

    player.update = True
    player.play(tape("12:34", 7, "at"))
    assert (tmp_path / "s.golden").read_text() == " at ░░░░░\n pid ░░░"
    player.update = False
    player.play(tape("23:59", 123, "at"))
    with pytest.raises(Mismatch, match=r"\+ on ░"):
        player.play(tape("12:34", 7, "on"))


def test_a_locator_can_be_a_mask(tuitest, show, tmp_path):
    terminal = show("1 and 2")
    mask = terminal.get_by_regex(r"\d").last
    tuitest.snapshot(terminal, str(tmp_path / "s"), mask=mask, update=True)
    assert (tmp_path / "s.golden").read_text() == "1 and ░"


@pytest.mark.parametrize(
    ("pattern", "lines", "note"),
    [
        (r"^2\n3\n", ["1", "2", "3", "4"], "want | 2\n  got  | 1\n       | ^\n^ is the start"),
        (r"^2\n3\n", ["2", "3", ""], r"row 1 is the last with text; no \n follows it"),
        (r"2\n4", ["1", "2", "3", "4"], "want | 4\n  got  | 3"),
        (r"^2\n3\n", ["2", "33", "4"], "row 1, which first differs at column 1"),
        ("^two", ["one", "two"], "begin with (?m)"),
        ("one$", ["one", "two"], "$ is the end of the screen's text"),
        ("(?m)^on$", ["one", "two"], "want | on\n  got  | one"),
    ],
)
def test_the_closest_line_never_equals_what_was_wanted(pattern, lines, note):
    assert note in closest_line(compile_pattern(pattern), lines)


def test_include(player, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/start.tape").write_text("Spawn cat\nInclude say.tape")
    (tmp_path / "parts/say.tape").write_text("Type hi\nKey Enter")
    (tmp_path / "parts/bad.tape").write_text("\nExpect /ho/ @1ms")
    tape = (
        "Include parts/start.tape\nInclude parts/say.tape\nWait /hi\\nhi/\nInclude parts/bad.tape"
    )
    (tmp_path / "t.tape").write_text(tape)
    with pytest.raises(Mismatch, match=r"parts/bad.tape:2: Expect"):
        player.play(load_tape(str(tmp_path / "t.tape")))
    player.play(parse_tape("Include parts/start.tape\nWait /^hi$/"))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["Spawn cat\nInclude no.tape"], r"0.tape:2:1: cannot read .*no.tape"),
        (["Include 1.tape", "Include 0.tape"], "1.tape:1:1: a tape cannot include itself"),
        (["Include 1.tape", "Spawn cat\nKey Entr"], "1.tape:2:5: unknown key"),
        ([f"Include {n}.tape\n" * 2 for n in range(1, 30)] + [""], "at most 1000 files"),
        ([f"Include {n}.tape" for n in range(1, 99)], "32 deep"),
    ],
)
def test_includes_that_are_refused(tmp_path, files, message):
    for number, text in enumerate(files):
        (tmp_path / f"{number}.tape").write_text(text)
    with pytest.raises(TapeError, match=message):
        load_tape(tmp_path / "0.tape")
