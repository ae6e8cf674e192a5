from xml.etree import ElementTree

import pytest

from tuios_py.harness import HarnessError, Mismatch, ProgramExited, Terminal, WaitTimeout
from tuios_py.harness.emulators import EMULATORS
from tuios_py.harness.golden import golden_text
from tuios_py.harness.passthrough import Passthrough
from tuios_py.harness.svg import render_svg
from tuios_py.harness.tape import Player, parse_tape

PICTURE = "\x1b[1;31mab\x1b[m界界e\u0301\x1b[8mpw\x1b[m\r\n\r\n\x1b[4:3;48;2;10;11;255m <&\x1b[m"


@pytest.fixture
def play(tmp_path):
    def play(text, **options):
        with Player(golden_dir=tmp_path, **options) as player:
            player.play(parse_tape("Set WaitTimeout 20s\n" + text), "t")
            return player.terminal

    return play


def shown(output, **options):
    with Terminal(["printf", "%s", output], **options) as terminal:
        terminal.wait_for_exit()
        return terminal.screen()


@pytest.mark.parametrize("emulator", EMULATORS)
def test_the_golden_format(emulator):
    screen = shown(PICTURE, emulator=emulator)
    assert golden_text(screen) == "ab界界e\n\n <&"
    assert golden_text(screen, styled=True).split("\n") == [
        "ab界界e",
        "    0-1 b,fg:1",
        "    2-2 w",
        "    4-4 w",
        "    7-8 c",
        "",
        " <&",
        "    0-2 u,bg:#0A0BFF",
    ]


def test_the_picture_is_valid_svg_with_text_in_its_cells():
    picture = ElementTree.fromstring(render_svg(shown(PICTURE)))
    texts = {each.text: each.attrib for each in picture.findall("{*}text")}
    assert [*texts] == ["ab", "界", "e\u0301", " <&"]
    assert (texts["e\u0301"]["x"], texts["ab"]["font-weight"]) == ("54", "bold")
    assert "#0a0bff" in [each.get("fill") for each in picture.findall("{*}rect")]


def test_snapshots(play, tmp_path):
    tape = "Spawn echo {}\nExpectExit 0\nHide\nSnapshot hidden\nShow\nSnapshot a/b"
    with pytest.raises(HarnessError, match=r"t:7: Snapshot: there is no golden file .* --update"):
        play(tape.format("one"))
    play(tape.format("one"), update=True)
    golden = tmp_path / "a/b.golden"
    assert [*tmp_path.rglob("*.golden")] == [golden]
    assert golden.read_bytes() == b"one"
    play(tape.format("one"))
    with pytest.raises(Mismatch, match=r"-one\n\+two"):
        play(tape.format("two"))


@pytest.mark.parametrize(
    "saved", [b"a\n b\n", b"a\r\n b\r\n\r\n", b"\xef\xbb\xbfa\n b", b"a  \n b \n "]
)
def test_a_golden_that_an_editor_or_git_has_saved(play, tmp_path, saved):
    tape = "Spawn printf 'a\\n{}'\nExpectExit 0\nSnapshot s"
    (tmp_path / "s.golden").write_bytes(saved)
    play(tape.format(" b"))
    with pytest.raises(Mismatch, match=r"- b\n\+b"):
        play(tape.format("b"))


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_a_golden_that_is_not_utf8(play, tmp_path, encoding):
    (tmp_path / "s.golden").write_text("é", encoding)
    with pytest.raises(HarnessError, match=r"s\.golden is not UTF-8"):
        play("Spawn echo é\nSnapshot s")


def test_settings_and_the_flags_that_beat_them(play):
    tape = "Set Size 30 4\nSet Term vt100\nSet Env A=1\nSet Env B=2\n"
    tape += "Spawn sh -c 'echo $TERM $A $B; stty size'\nExpectExit 0"
    assert play(tape).text == "vt100 1 2\n4 30"
    assert play(tape, size=(20, 5), term="dumb", env={"B": "3"}).text == "dumb 1 3\n5 20"


def test_spawn_replaces_the_running_program(play):
    assert play("Spawn cat\nSpawn echo new\nExpectExit 0").text == "new"


PASSING = [
    r"Spawn printf 'a\nb\n\n'|ExpectExit 0|Expect /^a\nb$/|Expect /^b$/ +Line",
    "Spawn sh -c 'kill -9 $$'|ExpectExit -1",
    "Spawn cat|Type hi|Key Enter|WaitOutput|WaitStable|Expect /hi/|ExpectResponsive|ExpectNoCrash",
    r"Spawn printf '\033]133;A\007\033]133;D;0\007'|WaitPrompt|WaitCommand|ExpectClean",
    "Spawn yes|ExpectNoCrash @100ms",
    "Spawn sh -c 'kill -INT $$'|ExpectNoCrash",
]
RAW_SLEEPER = "Spawn sh -c 'stty raw; echo up; sleep 99'|WaitOutput"
FAILING = {
    r"Spawn printf 'a\nb'|ExpectExit 0|Expect /a/ +Line": (Mismatch, "on the last line"),
    r"Spawn printf '\033[8msecret'|Wait /secret/": (ProgramExited, "exited with code 0"),
    r"Spawn echo total: 41.5|ExpectExit 0|Expect /total: 42\.5/": (Mismatch, "at column 8"),
    "Spawn false|ExpectExit 0": (Mismatch, "expected exit code 0, but the program exited"),
    "Spawn cat|Wait /x/ @10ms": (WaitTimeout, "t:3: Wait: waited 0.01s for /x/"),
    "Spawn sh -c 'read x; kill -SEGV $$'|Key Enter|ExpectNoCrash": (Mismatch, "SIGSEGV"),
    f"{RAW_SLEEPER}|ExpectResponsive @50ms": (Mismatch, "hangs"),
    "Spawn cat|ExpectResponsive +Redraw @50ms": (Mismatch, "hangs"),
    f"{RAW_SLEEPER}|Set WaitTimeout 50ms|Type " + "x" * 200_000: (Mismatch, "unsent"),
    "Spawn stty raw|ExpectClean": (Mismatch, "-icanon"),
    "Spawn cat|ExpectClean @10ms": (WaitTimeout, "to exit"),
}


@pytest.mark.parametrize("tape", PASSING)
def test_tapes_that_pass(play, tape):
    assert play(tape.replace("|", "\n")).exit_status is not None


@pytest.mark.parametrize("tape", FAILING, ids=lambda tape: tape[:70])
def test_every_failure_shows_the_screen(play, tape):
    kind, message = FAILING[tape]
    with pytest.raises(kind, match=message) as caught:
        play(tape.replace("|", "\n"))
    assert caught.type is kind
    assert "┌────" in str(caught.value)


def test_input_that_an_exit_cuts_short_needs_a_line_that_judges_the_exit(play):
    tape = "Spawn sh -c 'stty raw; echo up'\nWaitOutput\nType " + "x" * 200_000
    play(tape + "\nExpectExit 0")
    with pytest.raises(ProgramExited, match="unsent"):
        play(tape)


def test_the_passthrough_holds_back_queries_however_they_are_split(tmp_path):
    with (tmp_path / "host").open("wb") as host:
        passthrough = Passthrough(host.fileno())
        for byte in b"a\x1b[6n\x1b]11;?\x1b\\\x1b[1m\x1bP+q54\x1b\\\x1b[>c\x1b]0;t\x07\x1b[?u":
            passthrough.show(bytes([byte]))
    assert (tmp_path / "host").read_bytes() == b"a\x1b[1m\x1b]0;t\x07"
