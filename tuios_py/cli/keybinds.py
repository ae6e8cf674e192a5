"""`tuios keybinds`: the keymap that config.toml gives, and what is wrong with it."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import click
import msgspec

from tuios_py.commands.tables import columns
from tuios_py.config.bind import AFTER_LEADER
from tuios_py.config.diagnosis import Diagnosis, KeyUse, diagnose, explain
from tuios_py.config.guests import find_guest
from tuios_py.config.keybindings import DEFAULT_LEADER
from tuios_py.config.keymap import Keymap, Table, display
from tuios_py.config.presets import PRESETS
from tuios_py.config.settings import load_settings, parse_value, save_option
from tuios_py.errors import TuiosError
from tuios_py.escaping import as_json_text
from tuios_py.input.chords import parse_chord

_PRESET = "keybindings.preset"
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_guest = click.option(
    "--guest",
    metavar="PROGRAM",
    callback=lambda _context, _option, name: find_guest(name) if name else None,
    help="Compare with this program's keys only.",
)


@click.group()
def keybinds() -> None:
    """Show and check the keys."""


@keybinds.command()
@click.argument("words", nargs=-1, metavar="[NAME | list | show NAME]")
def preset(words: tuple[str, ...]) -> None:
    """Choose the keys of tmux, screen or zellij, list the presets, or show the keys of one."""
    match words:
        case () | ("list",):
            current = load_settings().config.keybindings.preset
            rows = (
                ["*" if name == current else "", name, display(each.leader)]
                for name, each in PRESETS.items()
            )
            click.echo(columns(rows))
        case "show", name:
            _print_keymap(load_settings({_PRESET: parse_value(_PRESET, name)}).keymap)
        case (name,):
            save_option(_PRESET, name)
            click.echo(f"The leader is {display(_load_keymap().leader)}. See: tuios keybinds list")
        case _:
            raise TuiosError("preset takes a name, list, or show and a name.")


@keybinds.command("list")
def list_all() -> None:
    """List every key, with the name that changes it."""
    _print_keymap(_load_keymap())


def _print_keymap(keymap: Keymap) -> None:
    click.echo(
        f"The leader is {display(keymap.leader)}. Names are under [keybindings], except bind's."
    )
    for table in Table:
        route = keymap.route(table)
        way_in = "no key opens it" if route is None else " ".join(route)
        _print_section(
            f"{table.summary} ({way_in})" if way_in else table.summary,
            (
                (" ".join(entry.keys), entry.summary, " ".join(keymap.names(table, entry)))
                for entry in keymap.entries(table)
            ),
        )


@keybinds.command("list-custom")
def list_custom() -> None:
    """List the keys that differ from the defaults."""
    keymap = _load_keymap()
    changes = list(
        dict.fromkeys(
            (b.path, b.summary if b.is_own else _keys(b.chords), _keys(b.defaults))
            for b in keymap.bindings
            if b.is_custom
        )
    )
    if keymap.leader != DEFAULT_LEADER:
        changes.insert(0, ("leader_key", display(keymap.leader), display(DEFAULT_LEADER)))
    if (name := load_settings().config.keybindings.preset) != "tuios":
        changes.insert(0, ("preset", name, "tuios"))
    if changes:
        click.echo(columns([("Name", "Yours", "Default"), *changes]))
    else:
        click.echo("Every key has its default. Change them with: tuios config edit")


@keybinds.command()
@_json
@_guest
def doctor(as_json: bool, guest: str | None) -> None:
    """Find keys that collide, that programs want, or that old terminals cannot send."""
    diagnosis = diagnose(load_settings(), guest)
    if as_json:
        _print_json(diagnosis)
    else:
        _print_diagnosis(diagnosis)


@keybinds.command("explain")
@click.argument("key")
@_json
@_guest
def explain_key(key: str, as_json: bool, guest: str | None) -> None:
    """Say what KEY, such as ctrl+p, does in each mode and menu."""
    try:
        chord = parse_chord(key[found.end() :] if (found := AFTER_LEADER.match(key)) else key)
    except ValueError as error:
        raise TuiosError(str(error)) from None
    explanation = explain(_load_keymap(), chord, guest)
    if as_json:
        _print_json(explanation)
        return
    in_terminal = "tuios takes it" if explanation.swallowed_in_terminal else "it goes to the pane"
    bound = "is not bound" if explanation.free else "is bound"
    click.echo(f"{display(chord)} {bound}. In terminal mode {in_terminal}.")
    if explanation.ambiguity:
        click.echo(explanation.ambiguity)
    _print_section("In tuios", map(_describe_use, explanation.acts))
    _print_section(
        "In other programs", ((c.program, c.program_use) for c in explanation.guest_wants)
    )


def _load_keymap() -> Keymap:
    settings = load_settings()
    for problem in settings.problems:
        click.echo(problem, err=True)
    return settings.keymap


def _print_diagnosis(diagnosis: Diagnosis) -> None:
    click.echo(f"The leader is {display(diagnosis.leader)}; press it twice to send it to a pane.")
    if not diagnosis.collisions:
        click.echo("No keys collide.")
    _print_section("In the config", ([problem] for problem in diagnosis.observations))
    _print_section(
        "Collisions",
        (
            (display(c.key), c.scope.summary, f"{c.winner} hides {', '.join(c.losers)}")
            for c in diagnosis.collisions
        ),
    )
    _print_section(
        "Taken in terminal mode, though by default a program uses it",
        (
            (display(key), "; ".join(f"{c.program}: {c.program_use}" for c in clashes))
            for key, clashes in groupby(diagnosis.guest_clashes, lambda clash: clash.key)
        ),
    )
    _print_section(
        "Not every terminal can send",
        dict.fromkeys((display(a.key), a.action, a.verdict) for a in diagnosis.ambiguous_bindings),
    )


def _describe_use(use: KeyUse) -> tuple[str, str, str]:
    caveat = " (hidden by another binding)" if use.shadowed else use.when and f" (while {use.when})"
    if use.unless and use.scope is not Table.WINDOW:
        caveat += f" (unless in {', '.join(use.unless)})"
    name = f"{use.section}.{use.action}" if use.section else use.action
    return use.scope.summary, use.description + caveat, name


def _keys(chords: Iterable[str]) -> str:
    return " ".join(map(display, chords)) or "(none)"


def _print_json(report: object) -> None:
    click.echo(as_json_text(msgspec.json.format(msgspec.json.encode(report))))


def _print_section(heading: str, rows: Iterable[Sequence[str]]) -> None:
    if rows := list(rows):
        click.secho(f"\n{heading}", bold=True)
        click.echo(columns(["", *row] for row in rows))
