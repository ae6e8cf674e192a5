"""A value stays text, as real shells see it. The hostile ones only touch a file in tmp_path."""

import shutil
import subprocess

import pytest

from tuios_py.commands.line import parse
from tuios_py.commands.placeholders import NAMES, fill, fill_argv, fill_typed
from tuios_py.errors import TuiosError

HOSTILE = [
    "$(touch ran)", "`touch ran`", "'; touch ran; '", '"; touch ran; "', "\\'; touch ran; #",
    "a  -b *", "(touch ran)", "!!", "a\\", "{pane.id}", "", "plain",
]  # fmt: skip
SCRIPTS = [
    "printf %s x{selection}",
    "printf %s 'x{selection}'",
    'printf %s "x{selection}"',
    'printf %s "$(printf %s x{selection})"',
    'printf %s "$(printf %s "x{selection}")"',
    """true "it's" \\" '"'; printf %s x{selection}""",
]


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish"])
@pytest.mark.parametrize("way", ["typed", "run", "run by a program that drops variables"])
def test_a_shell_gets_the_value_as_it_is(shell, way, tmp_path):
    if not (program := shutil.which(shell)):
        pytest.skip(f"{shell} is not installed")
    script = "; printf /; ".join(SCRIPTS)
    wrapper = [] if way == "run" else ["env", "-i", f"HOME={tmp_path}"]
    for value in HOSTILE if way == "typed" else [*HOSTILE, "a\ntouch ran\nb"]:
        values = {"selection": value}
        if way == "typed":
            argv = [program, "-c", fill_typed(script, values, is_paste=False)]
        else:
            argv = fill_argv([*wrapper, program, "-c", script], values)
        env = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
        output = subprocess.check_output(argv, cwd=tmp_path, env=env, text=True)
        assert output.split("/") == [f"x{value}"] * len(SCRIPTS)
    assert not (tmp_path / "ran").exists()


def build(text, value):
    return parse(text).build({"selection": value})


@pytest.mark.parametrize("value", ["-rf", "+qa"])
@pytest.mark.parametrize(
    "text",
    [
        "shell -- ls {selection}",
        "shell -- sh -c 'ls {selection}'",
        """shell -- bash -c 'true -- a; ls "{selection}"'""",
        "send-text 'ls {selection}'",
        "shell -- nice -- ls {selection}",
        "shell -- sh -c 'nice -- ls {selection}'",
        "shell -- sh -c 'ls $UNSET{selection}'",
    ],
)
def test_a_value_is_an_option_nowhere_unless_options_have_ended(text, value):
    with pytest.raises(TuiosError, match="would be taken for an option"):
        build(text, value)
    assert value in repr(build(text.replace("ls ", "ls -- "), value))


@pytest.mark.parametrize("name", [*NAMES, "ask:What"])
def test_each_placeholder_stays_one_argument(name):
    line = parse(f"shell -- printf -- '{{{name}}}' 'a {{{name}}}'")
    for value in [*HOSTILE, "; rm x", "--flag", "a\nb"]:
        assert line.build({name: value}).command == ["printf", "--", value, f"a {value}"]


def test_a_value_is_no_option_of_tuios():
    assert build("new-window {selection}", "--no-focus").name == "--no-focus"


@pytest.mark.parametrize(
    "text",
    [
        "shell -- sh -c 'echo `echo {selection}`'",
        "shell -- bash -c 'echo $(( {selection} ))'",
        "shell -- bash -c 'echo ${a:-x{selection} }'",
        "shell -- sh -c 'eval echo {selection}'",
        "shell -- bash -c '[[ {selection} -eq 0 ]]'",
        "shell -- bash -c 'let n={selection}'",
        "shell -- bash -c 'a[{selection}]=1'",
        "shell -- su --command={selection}",
        "new-window a -- watch ls {selection}",
        "shell -- tmux new -d 'echo {selection}'",
        "new-window a -- ssh far ls {selection}",
        """send-text "sh -c 'echo {selection}'" """,
        "send-text 'cat <<E {selection}'",
    ],
)
def test_where_quoting_would_not_hold_only_a_plain_value_goes(text):
    assert "plain/1.txt" in repr(build(text, "plain/1.txt"))
    with pytest.raises(TuiosError, match="for syntax"):
        build(text, "$(date)")


def test_the_script_is_found_behind_a_shells_options():
    argv = build("shell -- bash -c -o pipefail 'echo {selection}'", "$(date)").command
    assert (argv[1], argv[-1]) == ("TUIOS_VALUE_1=$(date)", 'echo "$TUIOS_VALUE_1"')


@pytest.mark.parametrize(
    "words", ["fish -C", "fish -c true -c", "fish --init-command", "flock lock -c"]
)
def test_a_script_is_known_in_other_places(words, tmp_path):
    if not shutil.which(program := words.split()[0]):
        pytest.skip(f"{program} is not installed")
    argv = build(f"shell -- {words} 'printf %s {{selection}}'", "a; touch ran").command
    env = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
    assert subprocess.check_output(argv, cwd=tmp_path, env=env, input=b"") == b"a; touch ran"


@pytest.mark.parametrize("value", ["a\nb", "a\x15date", "a\tb"])
def test_control_characters_are_pasted_but_never_typed(value):
    with pytest.raises(TuiosError, match="control character"):
        build("send-text {selection}", value)
    assert build("send-text --paste {selection}", value).text == value


def test_other_braces_stay_and_doubled_ones_escape():
    text = "{print} ${session} {{end}} {{session}} {session}"
    assert fill(text, {"session": "s"}) == "{print} ${session} {{end}} {session} s"


@pytest.mark.parametrize("word", ["{ask:Which page}", "'{ask:Which page}'", '"{ask:Which page}"'])
def test_a_question_needs_no_quotes_around_its_spaces(word):
    line = parse(f"shell -- man {word} x{word}")
    assert line.build({"ask:Which page": "a b"}).command == ["man", "a b", "xa b"]


def test_an_answer_may_start_at_home():
    line = parse("new-window --cwd {ask:Folder}")
    values = {"ask:Folder": "~/src", "home": "/home/me", "pane.cwd": "/tmp"}
    assert line.build({name: values[name] for name in line.placeholders}).cwd == "/home/me/src"
