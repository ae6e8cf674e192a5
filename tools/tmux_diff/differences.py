"""Where we differ from tmux on purpose. Any other difference is a fault.

Each test is as narrow as we can make it, and is given the step and the panes before and after it.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.syntax import read_chain

from .subjects import Reply, Row, Step

# What the least window of ours holds, within shared borders.
_LEAST_WIDTH = 8


class Outcome(NamedTuple):
    step: Step
    before: list[Row]
    reply: Reply
    rows: list[Row]
    their_reply: Reply
    their_rows: list[Row]
    ours: object = None
    """Our side of the difference."""

    @property
    def commands(self):
        try:
            return read_chain(self.step.words)
        except TmuxError:
            return []

    def has(self, names, flags=""):
        """Whether the step has one of these commands, with any of these flags."""
        return any(
            each.name in names.split() and (not flags or each.first_of(flags))
            for each in self.commands
        )

    @property
    def resized(self):
        """Their rows for the windows in which a pane has another place than ours."""
        places = {row.id: row[-4:] for row in self.rows}
        windows = {row.window for row in self.their_rows if places.get(row.id) != row[-4:]}
        return [row for row in self.their_rows if row.window in windows]

    def most_panes(self, rows):
        """In any of these windows, before or after the step."""
        return max(
            sum(each.window == row.window for each in state)
            for row in rows
            for state in (self.before, self.their_rows)
        )


class Declared(NamedTuple):
    reason: str
    aspects: str
    """Which of reply, structure, focus, history, geometry and text it may change."""
    applies: Callable[[Outcome], object]


def _refusal(pattern):
    return lambda it: re.search(pattern, it.reply.errors)


def _is_too_small(it):
    # A zoom hides how narrow a pane is.
    is_hidden = any(each.get("l") == "1" and "h" in each and "Z" in each for each in it.commands)
    # So does a later command of the chain that closes or widens it.
    is_refused = len(it.commands) > 1 and re.search("no space|too small", it.reply.errors)
    is_hidden = is_hidden or (is_refused and it.has("split-window join-pane move-pane", "h"))
    return is_hidden or any(int(row.width) < _LEAST_WIDTH for row in it.their_rows)


def _has_lost_a_pane(it):
    """Between two panes that leaves no choice, unless the one that left comes back."""
    panes = it.most_panes(it.resized) + len(it.commands) - 1
    return it.has("join-pane move-pane") or (it.has("kill-pane break-pane") and panes > 2)


def _have_the_same_panes(it):
    ours, theirs = ([(row.window, row.id) for row in rows] for rows in (it.rows, it.their_rows))
    return ours != theirs and sorted(ours) == sorted(theirs)


def _visits_a_new_pane(it):
    """Within a chain. Between steps, the campaign has tmux visit such a pane."""
    asks = re.search(r"can't find pane: !|no last pane", it.their_reply.errors)
    return asks and len(it.commands) > 1 and it.has("split-window join-pane move-pane", "d")


def _is_mirrored(it):
    """The first pane of a window is then not in its corner."""
    first = {row.window: row for row in reversed(it.their_rows)}
    return it.has("next-layout") and any(row[-4:-2] != ("0", "0") for row in first.values())


def _looks_past_a_zoom(it):
    is_zoomed = it.has("resize-pane split-window", "Z") or any(r.zoomed == "1" for r in it.before)
    return is_zoomed and any("-of}" in word for word in it.step.words)


def _is_share_of_a_zoom(it):
    is_zoomed = it.has("resize-pane split-window", "Z") or any(r.zoomed == "1" for r in it.before)
    shares = (each for each in it.commands if each.name == "split-window")
    return is_zoomed and any("p" in each or "%" in (each.get("l") or "") for each in shares)


def _is_too_large_a_size(it):
    """With -b, tmux then gives the new pane one line. With -f it refuses."""
    if re.search("no space|too small", it.their_reply.errors) and not it.reply.errors:
        return any("f" in each and "l" in each for each in it.commands)
    is_before = any("b" in each and "l" in each for each in it.commands)
    return is_before and any(row.height == "1" for row in it.resized)


SIZES = "geometry"
ALL = "reply structure focus history geometry text"
DECLARED = [
    Declared("A pane that was never active counts as active longest ago", ALL, _visits_a_new_pane),
    Declared(
        "Panes are numbered in the order of the layout, also after a full-size join",
        "structure reply",
        lambda it: it.has("join-pane move-pane", "f") and _have_the_same_panes(it),
    ),
    Declared(
        "move-window -r says so when its session is not there",
        "reply",
        lambda it: it.has("move-window", "r") and "can't find session" in it.reply.errors,
    ),
    Declared(
        "An option is not set on another window when the one named is missing or ambiguous",
        "reply",
        lambda it: (
            re.search(r"no such (window|pane): .*:[@=a-zé]", it.reply.errors)
            or any(re.search(r":@", each.get("t") or "") and "q" in each for each in it.commands)
        ),
    ),
    Declared(
        "A pane stays marked when its window is swapped",
        "structure reply",
        lambda it: it.has("swap-window") and any(row.marked == "1" for row in it.before),
    ),
    Declared("next-layout passes over the mirrored layouts", ALL, _is_mirrored),
    Declared(
        "respawn-window leaves no lone pane zoomed",
        "reply focus",
        lambda it: it.has("respawn-window") and any(row.zoomed == "1" for row in it.their_rows),
    ),
    Declared("A percentage of a zoomed pane is one of its tile", SIZES, _is_share_of_a_zoom),
    Declared("A size that is too large gives the largest", "reply geometry", _is_too_large_a_size),
    Declared(
        "A respawned pane keeps its text", "reply text", lambda it: "[respawned]" in str(it.ours)
    ),
    Declared("A zoomed pane's neighbours are those of its tile", ALL, _looks_past_a_zoom),
    Declared("Workspaces are numbered from 1 to 99", ALL, _refusal("index out of range")),
    Declared("A session keeps answering to its first name", ALL, _refusal("is the first name of")),
    Declared("No window is narrower than 8 columns", ALL, _is_too_small),
    Declared("A closed window's room goes to the other half of its split", SIZES, _has_lost_a_pane),
    Declared(
        "Moving a divider moves no other",
        SIZES,
        lambda it: it.has("resize-pane", "xyLRUD") and it.most_panes(it.resized) > 2,
    ),
    Declared(
        "Tiles shrink in proportion to make room for a full-size split",
        SIZES,
        lambda it: (
            it.has("split-window join-pane move-pane", "f") and it.most_panes(it.resized) > 2
        ),
    ),
]
