"""Command lines mean what they do on the CLI, and a verb can be written back as one."""

import shlex
from pathlib import Path
from unittest import mock

import click
import msgspec
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from tuios_py.automation.spelling import command_line
from tuios_py.cli import remote
from tuios_py.client.defaults import absolute_path
from tuios_py.commands.line import parse
from tuios_py.commands.placeholders import escape
from tuios_py.commands.syntax import syntax_of
from tuios_py.errors import TuiosError

COMMANDS = dict(remote.commands())
TEXTS = ["", "a b", "-x", "--", "-", "~", "|", "'\"\\", "a=b", "界", "../x/", "/", "#"]
TEXTS += ["{pane.id}", "{{session}}", "${home}", "{{end}}", "{pane.nope}", "{ask:x}}"]
QUICK = settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))


def values(parameter):
    if parameter.accepted:
        return st.sampled_from(parameter.accepted)
    if parameter.role == "duration":
        return st.sampled_from(["1", "250ms", "1m30s"])
    by_type = {"integer": ["1", "2", "03", "+4", "-1"], "boolean": ["true", "no", "On", "0"]}
    return st.sampled_from(by_type.get(parameter.type.removesuffix("[]"), TEXTS))


@st.composite
def words_for(draw, verb, with_durations=True):
    syntax, groups = syntax_of(verb), []
    flags = [f for f, (p, _) in syntax.flags.items() if with_durations or p.role != "duration"]
    required = [flag for flag in flags if syntax.flags[flag][0].required]
    for flag in required + (draw(st.lists(st.sampled_from(flags), max_size=3)) if flags else []):
        parameter, switch = syntax.flags[flag]
        value = draw(values(parameter))
        joined = f"{flag}={value}" if flag.startswith("--") else flag + value
        ways = [[flag, value], [joined]] if switch is None else [[flag]]
        groups.append(draw(st.sampled_from(ways)))
    arguments = [
        draw(values(each))
        for each in syntax.arguments
        for _ in range(draw(st.integers(int(each.required), 3 if each.is_list else 1)))
    ]
    for group in [*groups, *draw(st.sampled_from([[], [["--"]]]))]:
        at = draw(st.sampled_from([0, 0, 1, len(arguments)]))
        arguments[at:at] = group
    return arguments


def by_line(text):
    try:
        return parse(text).build({"pane.cwd": str(Path.cwd())})
    except TuiosError:
        return None


def by_click(name, words):
    """The verb as the daemon would get it."""
    verb = COMMANDS[name]
    with mock.patch.object(remote, "call_and_print", lambda verb, as_json: verb):
        try:
            made = remote.command_for(name, verb).main(words, standalone_mode=False)
            for each in syntax_of(verb).parameters.values():
                if each.path and (path := getattr(made, each.name)):
                    setattr(made, each.name, absolute_path(path))
            return msgspec.convert(msgspec.to_builtins(made), verb)
        except (click.ClickException, TuiosError, msgspec.ValidationError):
            return None


def spelt(name, words):
    return shlex.join([name, *map(escape, words)])


@pytest.mark.parametrize("name", COMMANDS)
@QUICK
@given(data=st.data())
def test_the_cli_reads_the_same_words_into_the_same_verb(name, data):
    # Only `run` has a duration, and its command is not made from the declaration.
    words = data.draw(words_for(COMMANDS[name], with_durations=False))
    assert by_line(spelt(name, words)) == by_click(name, words)


@pytest.mark.parametrize("name", COMMANDS)
@QUICK
@given(data=st.data())
def test_a_verb_is_written_as_a_line_that_gives_it_back(name, data):
    verb = by_line(spelt(name, data.draw(words_for(COMMANDS[name]))))
    assume(verb is not None)
    assert by_line(command_line(verb)) == verb


def test_a_duration_keeps_its_unit():
    verb = by_line("run --timeout 250ms true")
    assert verb.timeout == by_line(command_line(verb)).timeout == 250
