"""Choose what to do next: the most promising action here, or the way to a better one elsewhere."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from random import Random

from tuios_py.fuzz.tui import scoring
from tuios_py.fuzz.tui.model import Edge, Entry, Kind, Model, State, Walk
from tuios_py.fuzz.tui.views import Action

# What is left of a score for each step that it takes to get there; beyond a way back that is only
# guessed at; and on a screen that only a new run can reach.
_PER_STEP, _BEYOND_RETREAT, _AFTER_RESTART = 0.85, 0.35, 0.15
_FEWEST_CHOICES = 10
_MOST_STATES_SEARCHED = 60
_LEAST_WEIGHT = 1e-4


class Strategy:
    """The choices of one run."""

    def __init__(self, walk: Walk, random: Random) -> None:
        self._walk, self._model, self._random = walk, walk.model, random
        self._route: list[Edge] = []
        self._choices = 0

    def choose(self, state: State) -> Action | None:
        """None if a new run would do better."""
        self._choices += 1
        if self._route:
            if action := self._follow_route(state):
                return action
        elif self._is_text_unconfirmed():
            score, action = self._best(state, lambda each: scoring.as_confirmation(state, each))
            if score > 0.1:
                return action
        score, action = self._best(state, lambda each: self._score(state, each))
        for goal, route in itertools.islice(routes_from(state), 1, _MOST_STATES_SEARCHED):
            there = scoring.of_state(self._model, goal) * _PER_STEP ** (len(route) + 1)
            if there > score:
                score, self._route = there, route
                action = state.view.by_name[route[0].step.action.name]
        if self._choices > _FEWEST_CHOICES:
            anywhere = max(scoring.of_kind(self._model, kind) for kind in self._model.kinds)
            if score < anywhere * _AFTER_RESTART:
                return None
        return action

    def _best(self, state: State, score: Callable[[Action], float]) -> tuple[float, Action | None]:
        drawn = ((score(each) * self._random.uniform(0.5, 1), each) for each in state.view.actions)
        return max(drawn, key=lambda pair: pair[0], default=(0, None))

    def _score(self, state: State, action: Action) -> float:
        return max(
            scoring.of_action(self._model, state, action),
            scoring.as_follow_up(self._model, state, action, self._walk.change),
            scoring.as_consequence(self._model, state, action, self._walk.choice),
            scoring.as_retry(state, action, self._walk.unseen_change),
            self._as_way_back(state, action),
        )

    def _as_way_back(self, state: State, action: Action) -> float:
        """Where no way back is known yet, Esc or Cancel is worth a part of what lies behind."""
        if not action.may_lead_back or state.kind.tally.tried[action.name]:
            return 0
        model = self._model
        behind = max(
            (scoring.of_kind(model, kind) for kind in self._walk.kinds_passed()), default=0
        )
        return behind * _BEYOND_RETREAT * model.overall.chance_of_effect(action.name)

    def _is_text_unconfirmed(self) -> bool:
        """In a form, Enter may only move on to the buttons."""
        steps, states = self._walk.steps, self._walk.states
        if steps[-1].echoed:
            return True
        if not (len(steps) > 2 and steps[-2].echoed and steps[-1].action.key == "Enter"):
            return False
        before, after = states[-2:]
        return bool(
            before and after and before.view.words == after.view.words and after.view.has_buttons
        )

    def _follow_route(self, state: State) -> Action | None:
        goal = self._route[-1].target
        del self._route[0]
        if self._route and (action := state.view.by_name.get(self._route[0].step.action.name)):
            return action
        self._route = []
        # Even an arrival counts a little, so that no state can draw every walk to itself.
        goal.missed += 0.05 if state is goal else 1
        return None


def routes_from(start: State, *, guess: bool = True) -> Iterator[tuple[State, list[Edge]]]:
    """The known states with a way to each, the nearest first.

    With `guess`, an action that is untried in a state leads where it did from another of its kind.
    """
    order = itertools.count()
    queue: list[tuple[int, int, State, list[Edge]]] = [(0, next(order), start, [])]
    seen = set()
    while queue:
        length, _, state, route = heapq.heappop(queue)
        if state in seen:
            continue
        seen.add(state)
        yield state, route
        guesses = state.kind.exits if guess else {}
        for name, edge in (guesses | state.edges).items():
            is_open = name in state.view.by_name and (name in state.edges or not state.tries[name])
            if is_open and edge.target not in seen:
                cost = 2 if name in state.edges else 3
                heapq.heappush(queue, (length + cost, next(order), edge.target, [*route, edge]))


def choose_entry(model: Model, random: Random) -> Entry | None:
    """Input to extend: first a kind of screen, by how much is untried there, then a way to it."""
    by_kind: dict[Kind | None, list[Entry]] = {}
    for each in model.entries.values():
        by_kind.setdefault(each.state.kind if each.state else None, []).append(each)
    if not by_kind:
        return None
    weights = [
        ((scoring.of_kind(model, kind) ** 3 if kind else 0) + _LEAST_WEIGHT)
        / (1 + sum(each.picks for each in entries))
        for kind, entries in by_kind.items()
    ]
    (entries,) = random.choices([*by_kind.values()], weights)
    weights = [(1 + each.picks) ** -2 / math.sqrt(1 + len(each.steps)) for each in entries]
    return random.choices(entries, weights)[0]
