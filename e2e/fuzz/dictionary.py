"""tuios's own gestures as tape lines. They come from the tables of actions, keys and options, so
whatever is added there is fuzzed."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle, groupby, islice, product
from random import Random

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.groups import Group
from tuios_py.config.keybindings import DEFAULT_LEADER, SECTIONS, default_bindings
from tuios_py.config.keymap import Keymap, Rules, Table, split_chord
from tuios_py.config.options import OPTIONS
from tuios_py.config.presets import PRESETS
from tuios_py.harness.tape import parse_tape
from tuios_py.harness.tape.inputs import Input

from . import page, second_client, tmux_caller, tmux_lines, viewer
from .world import AS_AGENT, OWN_KEYS

_KEYMAP = Keymap(DEFAULT_LEADER, default_bindings(), Rules())
_NAMES = {"pgup": "PageUp", "pgdown": "PageDown"}
# In the kitty protocol, so that the next key does not become its Alt chord.
_ESC = "Key Esc +Press"
# These end an iteration, which the closing oracles do anyway.
_LAST_WORDS = {"detach", "quit", "kill_session"}
_SQUEEZE = "ExpectNoCrash\nResize 12 5\nExpectNoCrash\nResize 80 24"
# What people do in a list, a prompt, a question or copy mode, before they leave it.
_FOLLOW_UPS = [
    "Key Enter",
    "Key Down Enter",
    "Key Up Up Enter",
    "Key End PageUp Tab Right\nExpectNoCrash\nKey Enter",
    "Type pane\nExpectNoCrash\nKey Enter",
    "Type 漢字 [b]e\u0301\nKey Left Left Backspace\nExpectNoCrash\nKey Enter",
    "Key k k v b b\nExpectNoCrash\nKey y",
    "Key ? r e d Enter n N V G\nExpectNoCrash",
    _SQUEEZE,
    "Mouse Press WheelDown 40 12\nMouse Press Left 40 10\nMouse Release Left 40 10",
]
# The options that change where things lie, or every colour.
_SHAPING = {"shared_borders", "dockbar_position", "zen_mode", "border_style", "theme"}
# Commands that no action stands for.
_LINES = [
    "popup",
    "popup --width 30 --height 90% --x 70 --no-border --wait -- pane",
    "new-window --floating --hold -- held pane",
    "respawn-window --kill",
    "pipe-pane --toggle -- pane",
    "move-window --to-session other",
    "move-window --to-session other --follow",
    "switch-session --create other",
    "set-option dock.center git",
    "set-buffer pasted",
    "split-window vertical --size 30% --before --full",
    "move-workspace 42",
    "move-workspace 1 --swap --to-session other",
    "renumber-workspaces",
    "join-window 0 down --size 4",
    "move-divider left 5",
    "open-link https://example.org/",
    "select-workspace 12",
    "move-window 99 --follow",
    "new-workspace",
    "switch-session agents",
    "refresh-dock",
    "toggle-scratch --name other --width 20 --height 100%",
    "set-agent-state needs_input --message [b]漢字",
    "set-agent-state none",
    "scroll-to-unread",
    "resume-agent",
    "send-keys Enter",
    "send-mouse 3 2",
    "raise-window",
    "pan-columns right 7",
    "resize 30 9",
    "move-edges --left 3 --bottom 2",
    "set-workspace-name 1 [b]漢字",
    "set-session-accent red",
    "show-message [b]漢字",
    "set-metadata key value",
    "set-environment NAME value",
    "unset-option host.images",
    "delete-buffer --all",
    "dismiss-agent",
]
# See pane.py.
_PANE_KEYS = ["Enter", "F5", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12"]
_DELAYED_PANE_KEYS = ["Shift+F5", "Shift+F6", "Shift+F12", "Ctrl+Shift+F12"]
_IMAGE_KEYS = [f"Ctrl+F{n}" for n in range(5, 11)]
_AGENT_KEYS = [f"Alt+F{n}" for n in range(5, 13)]
_IN_THE_INBOX = ["Key 1", "Key G 2", "Key a", "Key A", "Key X", "Key d", "Key G Enter", "Key j k"]
_IN_THE_INBOX += ["Key G r\nType 漢字 yes\nExpectNoCrash\nKey Enter", _SQUEEZE] * 2
_IN_THE_INBOX += [f"Key G r\n{each}" for each in (_FOLLOW_UPS[0], _FOLLOW_UPS[5], _SQUEEZE)]
_OF_VIEWERS = ["Key Up Up", "Key PageUp", "Key PageDown", "Key Home", "Key End", "Key q"]
_OF_VIEWERS += ["Type hello", 'Paste "hello"', "Focus Out\nFocus In"]
_ABOUT_PANES = (Group.WINDOWS, Group.FOCUS, Group.HISTORY)
# At 80x24: buttons, titles, corners, dividers, a scrollbar, the dock, and the middle of panes.
_PLACES = [(70, 0), (73, 0), (30, 0), (4, 22), (44, 22), (0, 0), (79, 22), (39, 5), (40, 15)]
_PLACES += [(60, 11), (79, 5), (3, 23), (14, 23), (20, 23), (76, 23), (9, 2), (50, 2), (60, 16)]
# The dock's own cell that streams, its help and its count, and rows of the sidebar.
_PLACES += [(66, 23), (56, 23), (39, 23), (6, 1), (6, 21), (15, 12)]


def key_line(chord: str) -> str:
    modifiers, key = split_chord(chord)
    name = key if len(key) == 1 else _NAMES.get(key, key.capitalize())
    return f"Key {'+'.join([*map(str.capitalize, modifiers), name])}{' +Press' * (key == 'esc')}"


@cache
def _ways() -> dict[Action | Table, list[str]]:
    """Every way to reach each command and menu by keys, from either mode."""
    leader = key_line(_KEYMAP.leader)
    entered = {Table.LEADER: leader, Table.WINDOW: f"{leader}\n{_ESC}"}
    entered[Table.TERMINAL] = f"{entered[Table.WINDOW]}\nKey i"
    entered[Table.SIDEBAR] = f"{leader}\nKey e"
    ways: dict[Action | Table, list[str]] = {Table.LEADER: [leader]}
    for table in [Table.LEADER, *(each for each in Table if each is not Table.LEADER)]:
        # No key opens the table of a tape that is playing.
        opening = entered.get(table) or ways.get(table, [""])[0]
        for chord, bindings in _KEYMAP.claims(table).items():
            for target in filter(None, (binding.target for binding in bindings)):
                ways.setdefault(target, []).append(f"{opening}\n{key_line(chord)}")
    return ways


def _way_to(action: Action) -> str:
    if action in _ways():
        return _ways()[action][0]
    return f"{_way_to(ACTIONS['command_palette'])}\nType {action.title}\nKey Enter"


def _encode(lines: str) -> bytes:
    return b"".join(each.encode() for each in parse_tape(lines) if isinstance(each, Input))


def keystrokes(action: Action) -> bytes:
    return _encode(_way_to(action))


ESCAPE = _encode(_ESC)


def _actions() -> Iterator[str]:
    for _, family in groupby(ACTIONS.values(), lambda each: each.family or each.name):
        action, *others = islice(family, 3)
        ways = [way for each in (action, *others) for way in _ways().get(each) or [_way_to(each)]]
        if action.name in _LAST_WORDS:
            yield ways[0]
            if action.name != "detach":  # the others ask first
                yield from [f"{ways[0]}\n{_SQUEEZE}\n{_ESC}"] * 5
            continue
        # Each action as often as any other, however many keys it has.
        for turn, follow_up in enumerate(_FOLLOW_UPS):
            way = ways[turn % len(ways)]
            yield from (f"{way}\n{follow_up}\n{_ESC}", way)


def _settings() -> Iterator[str]:
    page = _way_to(ACTIONS["open_settings"])
    for option in OPTIONS.values():
        changes = ["Key Enter\nType 9\nKey Enter"]
        if option.kind == "bool" or option.choices or option.key == "theme":
            changes = [f"Key{' Right' * n}" for n in range(1, len(option.choices) or 2)]
        times = 30 // len(changes) if option.key in _SHAPING else 1 + (option.table == "appearance")
        for change in changes * (0 if option.no_effect or option.is_file_only else times):
            yield f"{_ESC}\n{page}\nType {option.path}\n{change}\n{_ESC}\n{_ESC}"


def _mouse() -> Iterator[str]:
    for turn, (x, y) in enumerate(_PLACES):
        click = f"Mouse Press {{0}} {x} {y}\nMouse Release {{0}} {x} {y}"
        yield from ("\n".join([click.format("Left")] * times) for times in (1, 1, 2, 3))
        yield from (f"{click.format('Right')}\n{each}" for each in _FOLLOW_UPS[:3])
        yield f"Mouse Press Left {x} {y} +Ctrl\nMouse Release Left {x} {y} +Ctrl"
        yield "\n".join([f"Mouse Press WheelUp {x} {y}"] * 4)
        for step, grip in enumerate(["Left {}", "Left {}", "Left {} +Alt", "Right {}"], 1):
            goal = "{} {}".format(*_PLACES[(turn + 5 * step) % len(_PLACES)])
            start, end = grip.format(f"{x} {y}"), grip.format(goal)
            yield f"Mouse Press {start}\nMouse Drag {end}\nExpectNoCrash\nMouse Release {end}"


def _typing() -> str:
    return f"{_ESC}\n{_way_to(ACTIONS['enter_terminal_mode'])}"


def _at_the_prompt(line: str) -> str:
    return f"{_way_to(ACTIONS['command_prompt'])}\nType {line}\nKey Enter"


def _images() -> Iterator[str]:
    """A form is chosen along with an image, since few runs would draw both apart."""
    for key in _IMAGE_KEYS:
        yield from [f"{_typing()}\nKey {key}\nExpectNoCrash"] * 30
        for form in ("sixel", "iterm2", "blocks"):
            choice = _at_the_prompt(f"set-option host.images {form}")
            yield from [f"{choice}\n{_typing()}\nKey {key}\nExpectNoCrash"] * 6


def _agents() -> Iterator[str]:
    inbox, leave = _way_to(ACTIONS["inbox"]), _way_to(ACTIONS["next_window"])
    for key in _AGENT_KEYS:
        yield from [
            f"{_typing()}\nKey {key}\nExpectNoCrash",
            f"{_typing()}\nKey {key}\n{leave}",
        ] * 12
    agent = _at_the_prompt(f"new-window --env {AS_AGENT} -- agent pane")
    yield from [f"{agent}\nExpectNoCrash\n{_typing()}\nKey {_AGENT_KEYS[-1]}"] * 20
    yield from [f"{inbox}\nExpectNoCrash\n{each}\n{_ESC}" for each in _IN_THE_INBOX] * 10


def _own_keys() -> Iterator[str]:
    for keys in OWN_KEYS:
        yield from [f"Key {keys}", f"Key {keys}\n{_FOLLOW_UPS[4]}"] * 8


def _presets() -> Iterator[str]:
    """Each of a preset's own keys, and then back to the default ones."""
    choose = "set-option keybindings.preset"
    for name, preset in PRESETS.items():
        leader, after_leader = key_line(preset.leader), preset.keys.get("prefix_mode", {})
        back = f"{_ESC}\n{_ESC}\n{leader}\nKey :\nType {choose} tuios\nKey Enter"
        for section, entries in preset.keys.items():
            menu = after_leader.get(SECTIONS[section])
            opening = f"{leader}\n{key_line(menu)}" if menu else leader
            for keys in (keys for target, keys in entries.items() if target not in _LAST_WORDS):
                steps = f"{opening}\n{key_line(keys.split()[0])}\nExpectNoCrash"
                yield f"{_at_the_prompt(f'{choose} {name}')}\nExpectNoCrash\n{steps}\n{back}"


def _of_one_client() -> list[str]:
    typing = _typing()
    panes = [f"{typing}\nKey {key}" for key in _PANE_KEYS] * 40 + [f"{typing}\nKey Ctrl+F12"] * 8
    for key, action in product(_DELAYED_PANE_KEYS, ACTIONS.values()):
        if action.name not in _LAST_WORDS and not action.family and action.group in _ABOUT_PANES:
            way = _way_to(action)
            panes.append(f"{typing}\nKey {key}\n{way}\n{_SQUEEZE}\nKey Enter\n{_ESC}")
    menus = [f"{ways[0]}\nExpectNoCrash" for to, ways in _ways().items() if isinstance(to, Table)]
    arranging = ["toggle_tiling", "next_layout", "new_window", "split_vertical", "copy_mode"]
    arranging += ["float_window", "toggle_scratch", "pin_window", "toggle_sidebar"]
    panes += [*map(_at_the_prompt, _LINES)] * 8 + [*_images(), *_agents(), *_own_keys()]
    panes += [*_presets()] * 2
    common = [_way_to(ACTIONS[name]) for name in arranging] + [_ESC, "Resize 80 24"] * 2
    return [*_actions(), *_settings(), *[*_mouse()] * 2, *panes, *menus * 5, *common * 40]


def _guessed_at() -> Iterator[str]:
    """A guess shows only on a line that has been seen to echo."""
    echoed = f"{_typing()}\nExpectNoCrash\nType a\nExpectNoCrash\nType b\nExpectNoCrash\nType cd"
    yield echoed
    for keys in ("Left Left x", "Backspace y", "Enter z", "F5", "F6", "F9 e", "Ctrl+b n"):
        yield f"{echoed}\nKey {keys}"
    yield from (f"{echoed}{'e' * 60}", f"{echoed}漢f", f"{echoed}\nResize 44 16")


def gestures(seed: int = 0) -> list[str]:
    """An entry is listed as often as it should be drawn. `seed` chooses the lines for tmux."""
    first = _of_one_client()
    home = "Resize {} {}".format(*second_client.SIZE)
    detach = _way_to(ACTIONS["detach"])
    second = [each.replace("Resize 80 24", home) for each in first[::5] if each != detach]
    second += [home, "Resize 64 14", "Resize 44 16", "Resize 44 16"] * (len(second) // 16)
    in_page = [page.turn(each) for each in [*second[::4], *["Focus In", 'Paste "漢字"'] * 15]]
    in_second = map(second_client.turn, second, cycle(second_client.KINDS))
    slowly = [second_client.turn(each, second_client.SLOW) for each in _guessed_at()] * 16
    random = Random(seed)
    in_tmux = [tmux_caller.turn(tmux_lines.random_line(random)) for _ in first[::8]]
    in_viewer = map(viewer.turn, [*second[::9], *_OF_VIEWERS * 6])
    return [*first, *filter(None, [*in_second, *slowly, *in_page, *in_viewer, *in_tmux])]
