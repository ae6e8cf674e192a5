"""The manual's reference tables and the Python client's stubs come from the declarations.

To rewrite them: TUIOS_UPDATE_DOCS=1 pytest tests/config/test_docs.py
"""

import json
import os
import re
import sys
from itertools import groupby
from pathlib import Path

import click
import pytest

from tools.stubs import STUBS
from tuios_py.automation.verbs import GROUPS
from tuios_py.cli import remote
from tuios_py.cli.overrides import FLAGS
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.catalog import verb_list
from tuios_py.commands.envelope import ERROR_MEANINGS
from tuios_py.commands.groups import Group
from tuios_py.commands.parameters import parameters_of
from tuios_py.commands.verb import VERBS, WindowVerb
from tuios_py.commands.verbs import declared
from tuios_py.config.dock import CELLS
from tuios_py.config.keybindings import ABSENT, SECTIONS
from tuios_py.config.keymap import Table
from tuios_py.config.options import OPTIONS
from tuios_py.config.schema import to_toml
from tuios_py.config.settings import load_settings
from tuios_py.config.themes import bundled_folder

PAGES = [
    Path(__file__).parents[2] / f"docs/{name}.md"
    for name in ("configuration", "keys", "themes", "automation", "verbs", "dock")
]


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)


def code(*words):
    return " ".join(f"`{word}`" for word in words)


def flags():
    rows = [
        [code(flag), code(f"{path} = {to_toml(takes)}")]
        if isinstance(takes, bool)
        else [code(f"{flag} {takes}"), code(path)]
        for flag, (path, takes) in FLAGS.items()
    ]
    return table(["Flag", "Sets"], rows)


def options():
    def row(option):
        takes = f" Takes {option.accepted}." if option.is_limited else ""
        zero = " 0 means the default." if option.zero_is_default else ""
        return [code(option.key), code(to_toml(option.default)), option.help + takes + zero]

    live = (option for option in OPTIONS.values() if not option.no_effect)
    return "".join(
        f"\n### `[{name}]`\n" + table(["Option", "Default", "Meaning"], map(row, members))
        for name, members in groupby(live, lambda option: option.table)
    )


def reasons(by_name):
    rows = [
        [code(*(name for name in by_name if by_name[name] == reason)), reason]
        for reason in dict.fromkeys(by_name.values())
    ]
    return table(["Name", "Why"], rows)


def idle_options():
    idle = {path: option.no_effect for path, option in OPTIONS.items() if option.no_effect}
    return reasons(idle)


def keys():
    keymap = load_settings().keymap
    text = ""
    for mode in (each for each in Table if keymap.entries(each)):
        rows = [
            [code(*entry.keys), entry.summary, code(*keymap.names(mode, entry))]
            for entry in keymap.entries(mode)
        ]
        text += "\n### " + ": ".join(filter(None, [mode.summary, " ".join(keymap.route(mode))]))
        text += "\n" + table(["Keys", "Action", "Name"], rows)
    unbound = [action for action in ACTIONS.values() if not keymap.keys_for(action)]
    rows = [[action.title, code(action.name)] for action in unbound]
    return text + "\n### Without a key\n" + table(["Action", "Name"], rows)


def themes():
    files = (json.loads(file.read_bytes()) for file in sorted(bundled_folder().glob("*.json")))
    return table(["Id", "Palette"], ([code(file["id"]), file["credit"]] for file in files))


def tape_commands():
    return "".join(
        table([heading, ""], ([code(verb.usage), verb.summary] for verb in verbs))
        for heading, verbs in GROUPS.items()
    )


def verbs():
    def parameter(each):
        takes = code(*each.accepted) if each.accepted else each.type
        default = code(json.dumps(each.default)) if each.default else ""
        return [code(each.name) + "*" * each.required, takes, default, each.description]

    common = parameters_of(WindowVerb)
    text, group = "", None
    rows = verb_list(declared()).verbs
    for row in sorted(rows, key=lambda row: list(Group).index(VERBS[row.verb].group())):
        if group != VERBS[row.verb].group():
            group = VERBS[row.verb].group()
            text += f"\n## {group}\n"
        kind, *fields = row.returns
        parts = [f"### `{row.verb}`", row.description]
        if row.command:
            name = row.command.removeprefix("tuios ")
            command = remote.command_for(name, VERBS[row.verb])
            usage = command.collect_usage_pieces(click.Context(command))
            parts.append(f"Command: `{' '.join([row.command, *usage])}`")
        if targets := [each.name for each in row.params if each in common]:
            parts.append(f"Targets: {code(*targets)}")
        if own := [each for each in row.params if each not in common]:
            heading = ["Parameter", "Takes", "Default", "Meaning"]
            parts.append(table(heading, map(parameter, own)).strip())
        names = code(*(each.name for each in fields))
        parts.append(f"Returns {code(*kind.accepted)}" + f": {names}" * bool(names))
        parts += (f"```json\n{example}\n```" for example in row.examples)
        text += "\n" + "\n\n".join(parts) + "\n"
    return text


GENERATED = {
    "verbs": verbs,
    "error codes": lambda: table(
        ["Code", "Meaning"], ([code(c), m] for c, m in ERROR_MEANINGS.items())
    ),
    "tape commands": tape_commands,
    "flags": flags,
    "options": options,
    "idle options": idle_options,
    "sections": lambda: code(*(name for name in SECTIONS if SECTIONS[name] is Table.WINDOW)),
    "keys": keys,
    "idle keys": lambda: reasons(ABSENT),
    "themes": themes,
    "dock cells": lambda: table(["Cell", "Shows"], ([code(name), CELLS[name]] for name in CELLS)),
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has more keys than the tables list")
def test_the_tables_are_current(page):
    current, count = re.subn(
        r"(<!-- generated: ([\w ]+) -->).*?(<!-- end -->)",
        lambda block: block[1] + GENERATED[block[2]]() + block[3],
        page.read_text("utf-8"),
        flags=re.DOTALL,
    )
    if os.environ.get("TUIOS_UPDATE_DOCS"):
        page.write_text(current, "utf-8")
    assert count and page.read_text("utf-8") == current, __doc__


@pytest.mark.parametrize("stub", STUBS, ids=lambda stub: stub.name)
def test_the_stubs_are_current(stub):
    current = STUBS[stub]()
    if os.environ.get("TUIOS_UPDATE_DOCS"):
        stub.write_text(current, "utf-8")
    assert stub.read_text("utf-8") == current, __doc__


@pytest.mark.parametrize("page", PAGES[:2], ids=lambda page: page.name)
def test_the_examples_load(load, page):
    examples = re.findall(r"```toml\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    loaded = [load(example) for example in examples]
    assert [problem for settings in loaded for problem in settings.problems] == []
    assert "ctrl+a" in [settings.keymap.leader for settings in loaded]
