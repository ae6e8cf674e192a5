import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuios_py.automation.library import load_tape
from tuios_py.automation.parser import MAX_STEPS, parse
from tuios_py.automation.recording import Recording
from tuios_py.automation.spelling import tape_line
from tuios_py.automation.syntax import quote
from tuios_py.automation.verbs import PRESS, VERBS
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.line import parse as parse_line
from tuios_py.config.files import read_text
from tuios_py.daemon.tapes import player
from tuios_py.daemon.tapes import steps as _handlers  # noqa: F401  (registers them)
from tuios_py.errors import TuiosError
from tuios_py.harness import tape as tuitest
from tuios_py.input import key_for


def steps(text, **options):
    return [(step.verb.name, *step.arguments) for step in parse(text, "t", **options).steps]


@pytest.mark.parametrize(
    ("line", "step"),
    [
        (r'Type "a\tb\n\"c\" # d"  # e', ("Type", 'a\tb\n"c" # d', None)),
        ("TYPE `it's` enter", ("Type", "it's", "Enter")),
        ("Type@50ms 'x'", ("Type", "x", None)),
        ("down 3", ("KEY", "down", 3)),
        ("Ctrl+C", ("KEY", "ctrl+c", None)),
        ("Alt+3", ("SwitchWorkspace", 3)),
        ("Wait 1m30s", ("Sleep", 90)),
        (r'WaitUntilRegex "\d+\\s" 250', ("WaitUntilRegex", r"\d+\s", 0.25)),
        ("Split V", ("Split", "vertical")),
        ("Rename new", ("RenameWindow", None, "new")),
        ("RenameWindow old 'new name'", ("RenameWindow", "old", "new name")),
        ("NewWindow logs tail -f x", ("NewWindow", "logs", ["tail", "-f", "x"])),
        ("Action select_window_2", ("Action", ACTIONS["select_window_2"])),
        ("Set TypingSpeed 20ms", ("Set", "typingspeed", 0.02)),
    ],
)
def test_a_line(line, step):
    assert steps(line) == [step]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nNewWindw", "t:2:1: there is no command 'NewWindw'; did you mean NewWindow?"),
        ("Type hello", 't:1:6: put the text in "quotes"'),
        ("Type “hello”", "use straight quotes"),
        ('Type "hello', "no closing"),
        ("Sleep 5", "not a duration"),
        ("Split", "AXIS is missing"),
        ("SwitchWorkspace 100", "from 1 to 99"),
        ('WaitUntilRegex "("', "bad regex"),
        ("Ctrl+banana", "t:1:1"),
        ("E\0n\0", "Save it as UTF-8"),
        ("Enter\n" * (MAX_STEPS + 1), "at most 10000 commands"),
    ],
    ids=range(11),
)
def test_a_fault(text, message):
    with pytest.raises(TuiosError) as raised:
        parse(text, "t")
    assert message in str(raised.value)


def test_what_has_no_effect_is_a_warning():
    tape = parse("NextWindow twice\nSet FontSize 20\nOutput demo.gif\n", "t")
    assert [step.verb.name for step in tape.steps] == ["NextWindow"]
    assert [warning[:12] for warning in tape.warnings] == [
        "t:1: ignored",
        "t:2: skipped",
        "t:3: skipped",
    ]


def test_a_project_tape_skips_prose_and_sources_nothing():
    text = "it's prose\n" * 100 + "Source other.tape\nRun 'make'\n"
    assert steps(text, project=True) == [("Run", "make")]


def test_each_language_names_the_other(tmp_path):
    with pytest.raises(TuiosError, match=r"tuitest run 'a b\.tape'"):
        parse("Set Size 80 24\nSpawn vim\nKey Enter\n", "a b.tape")
    (file := tmp_path / "a.tape").write_text('Type "ls"\nEnter\n')
    with pytest.raises(tuitest.TapeError, match=f"tuios tape play {file}"):
        tuitest.load_tape(file)


@pytest.mark.parametrize(
    "saved", ["\ufeffRun 'é'\r\nEnter\r\n", "Run 'é'\rEnter", "\trun\xa0'é' \n\nENTER"]
)
def test_a_tape_as_editors_save_it(tmp_path, saved):
    (file := tmp_path / "t").write_bytes(saved.encode())
    assert steps(read_text(file)) == [("Run", "é"), ("KEY", "enter", None)]


def test_source(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a.tape").write_text("Source b.tape\nTab\n")
    (tmp_path / "parts/b.tape").write_text("Up\n")
    tape = load_tape("Source parts/a.tape\nEnter", "t", tmp_path)
    assert [step.arguments[0] for step in tape.steps] == ["up", "tab", "enter"]
    (tmp_path / "parts/b.tape").write_text("Source a.tape\n")
    with pytest.raises(TuiosError, match="source itself"):
        load_tape("Source parts/a.tape", "t", tmp_path)


def test_every_command_has_a_handler_or_command_lines():
    declared = {verb.name for verb in [*VERBS.values(), PRESS]}
    assert set(player.HANDLERS) <= declared
    assert {name for name in declared - set(player.HANDLERS) if not VERBS[name].lines} == set()


@given(st.text(st.characters(exclude_characters="\0", codec="utf-8")))
def test_any_text_survives_quoting(text):
    assert steps(f"Type {quote(text)}") == [("Type", text, None)]


def test_a_recording():
    recording = Recording()
    for chord in ["l", "S", '"', "enter", "up", "up", "ctrl+c", "alt+1"]:
        recording.press(key_for(chord), 0)
    recording.add(tape_line(parse_line(ACTIONS["split_vertical"].run).build()), 2.04)
    recording.add(tape_line(parse_line(ACTIONS["switch_workspace_2"].run).build()), 2.1)
    recording.add(tape_line(parse_line(ACTIONS["swap_left"].run).build()), 2.1)
    recording.paste(b"a\nb", 1000)
    assert recording.text().splitlines() == [
        r'Type "lS\""', "Enter", "Up 2", "Ctrl+c", r'Type "\x{1b}1"', "Sleep 2s", "Split vertical",
        "SwitchWorkspace 2", "Action swap_left", "Sleep 10s", r'Paste "a\nb"',
    ]  # fmt: skip
    assert not parse(recording.text(), "t").warnings


@pytest.mark.parametrize("chord", ["ctrl+#", "alt+'", "alt++", "alt+é", "ctrl+space", "f5"])
def test_a_recorded_key_is_played_as_that_key(chord):
    recording = Recording()
    recording.press(key_for(chord), 0)
    [(verb, played, _)] = steps(recording.text())
    assert (verb, key_for(played)) == ("KEY", key_for(chord))
