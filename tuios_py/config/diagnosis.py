"""What becomes of a key, and what is worth knowing about a whole keymap.

The field names are the JSON of `tuios keybinds doctor` and `explain`.
"""

from msgspec import Struct

from tuios_py.commands.actions import Action
from tuios_py.config.guests import GUESTS
from tuios_py.config.keymap import Binding, Keymap, Table, display
from tuios_py.config.settings import Settings
from tuios_py.input.chords import chords_of, key_for
from tuios_py.input.decoder import Decoder
from tuios_py.input.encoder import encode_key
from tuios_py.input.events import Key
from tuios_py.input.modes import InputModes

_EVIDENCE = {
    "certain": "Bindings, collisions and ambiguities are worked out from your keymap.",
    "reference": "Other programs' keys are a short list of their defaults, not your own settings.",
}


class KeyUse(Struct):
    """One thing that one key is bound to."""

    scope: Table
    key: str
    action: str
    description: str
    section: str = ""
    # Another binding always takes the key.
    shadowed: bool = False
    # "tiling" or "floating", if the key is shared and does this only then.
    when: str = ""
    # The programs that get the key instead.
    unless: tuple[str, ...] = ()


class Collision(Struct):
    scope: Table
    key: str
    winner: str
    losers: list[str]


class GuestClash(Struct):
    key: str
    program: str
    program_use: str


class Ambiguity(Struct):
    scope: Table
    action: str
    key: str
    verdict: str


class Explanation(Struct, omit_defaults=True):
    key: str
    acts: list[KeyUse]
    swallowed_in_terminal: bool
    free: bool
    swallow_reason: str = ""
    ambiguity: str = ""
    guest_wants: list[GuestClash] = []


class Diagnosis(Struct):
    leader: str
    evidence_note: dict[str, str]
    pane: dict[str, str]
    observations: list[str]
    bindings: list[KeyUse]
    collisions: list[Collision]
    terminal_mode_swallowed: list[KeyUse]
    guest_clashes: list[GuestClash]
    ambiguous_bindings: list[Ambiguity]


def explain(keymap: Keymap, chord: str, guest: str | None) -> Explanation:
    uses = [use for use in _uses(keymap) if use.key == chord]
    takers = [use.description for use in uses if _swallows(keymap, use)]
    return Explanation(
        key=chord,
        acts=uses,
        swallowed_in_terminal=bool(takers),
        free=not uses,
        swallow_reason=", ".join(takers),
        ambiguity=_ambiguity(chord),
        guest_wants=_wanted_by(chord, guest),
    )


def diagnose(settings: Settings, guest: str | None) -> Diagnosis:
    uses = _uses(settings.keymap)
    live = [use for use in uses if not use.shadowed]
    swallowed = [use for use in live if _swallows(settings.keymap, use)]
    collisions = []
    for use in live:
        rivals = [other for other in uses if (other.scope, other.key) == (use.scope, use.key)]
        if losers := [other.action for other in rivals if other.shadowed]:
            collisions.append(Collision(use.scope, use.key, use.action, losers))
    return Diagnosis(
        leader=settings.keymap.leader,
        evidence_note=_EVIDENCE,
        pane={"command": guest} if guest else {},
        observations=[str(problem) for problem in settings.problems],
        bindings=uses,
        collisions=collisions,
        terminal_mode_swallowed=swallowed,
        guest_clashes=[
            clash
            for use in swallowed
            for clash in _wanted_by(use.key, guest)
            if clash.program not in use.unless
        ],
        ambiguous_bindings=[
            Ambiguity(use.scope, use.action, use.key, verdict)
            for use in live
            if (verdict := _ambiguity(use.key))
        ],
    )


def _swallows(keymap: Keymap, use: KeyUse) -> bool:
    is_bound = keymap.lookup(Table.TERMINAL, [use.key], tiling=True) is not None
    return use.scope is Table.TERMINAL and not use.shadowed and is_bound


def _uses(keymap: Keymap) -> list[KeyUse]:
    uses = []
    for table in Table:
        claims = keymap.claims(table)
        if table in (Table.TERMINAL, Table.WINDOW) or keymap.leader in claims:
            uses.append(KeyUse(table, keymap.leader, "leader_key", "The leader"))
        for chord, bindings in claims.items():
            uses += [_use(keymap, table, chord, binding) for binding in bindings]
    return uses


def _use(keymap: Keymap, table: Table, chord: str, binding: Binding) -> KeyUse:
    arrangements = {"tiling": True, "floating": False}
    wins = [name for name, on in arrangements.items() if keymap.winner(table, chord, on) is binding]
    when = wins[0] if len(wins) == 1 else ""
    unless = binding.target.unless if isinstance(binding.target, Action) else ()
    return KeyUse(
        table, chord, binding.name, binding.summary, binding.section, not wins, when, unless
    )


def _wanted_by(chord: str, guest: str | None) -> list[GuestClash]:
    return [
        GuestClash(chord, program, keys[chord])
        for program, keys in GUESTS.items()
        if chord in keys and guest in (None, program)
    ]


def _ambiguity(chord: str) -> str:
    """Play the key as an old terminal would send it, and see what we would take it for."""
    decoder = Decoder()
    events = decoder.feed(encode_key(key_for(chord), InputModes())) + decoder.flush()
    heard = [name for event in events if isinstance(event, Key) for name in chords_of(event)]
    if chord in heard:
        return ""
    outcome = f"sends it as {display(heard[0])}" if heard else "cannot send it"
    return f"A terminal without the kitty keyboard protocol {outcome}."
