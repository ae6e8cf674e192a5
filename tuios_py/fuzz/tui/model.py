"""What a campaign has learnt of a program: its screens, and what each action has done there.

A *state* is one look of a screen, down to its selection. A *kind* is all the states that show much
the same words and offer the same controls. Nothing here depends on the time, so the same steps give
the same model.
"""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from itertools import takewhile

from tuios_py.fuzz.tui.views import TYPING, Action, Role, View
from tuios_py.harness.tape.player import TapeCommand

# The share of their words in which two screens of one kind may differ.
_TOLERANCE = 0.3
# Up to this many new words are taken for a status message, and more for a menu or a dialog.
_LONGEST_MESSAGE = 4
_MOST_STATES = 4000


@dataclass(frozen=True)
class Step:
    """An action as it was played, and what came of it."""

    action: Action
    commands: tuple[TapeCommand, ...] = ()
    # None if the program ended, or if the screen has another size, which cuts words anew.
    view: View | None = None
    ended: bool = False
    echoed: bool = False
    # The lines of a Python program that this run had not reached before.
    lines: frozenset[int] = frozenset()


@dataclass(eq=False)
class Tally:
    """Counts for each action, by its name."""

    tried: Counter[str] = field(default_factory=Counter)
    # It reached no new word or line.
    fruitless: Counter[str] = field(default_factory=Counter)
    # It did not even change the screen.
    ignored: Counter[str] = field(default_factory=Counter)
    # It ended the program.
    fatal: Counter[str] = field(default_factory=Counter)
    # Typing that did not appear, and typing that did.
    unechoed: int = 0
    echoed: int = 0

    def chance_of_effect(self, name: str) -> float:
        return 1 - self.ignored[name] / (1 + self.tried[name])


@dataclass(eq=False)
class Kind:
    words: frozenset[str]
    # The words that were there before it, as a dialog's background is.
    background: frozenset[str]
    steps: int = 0
    latest_states: deque["State"] = field(default_factory=lambda: deque(maxlen=12))
    tally: Tally = field(default_factory=Tally)
    # How often each action has led nowhere with each selection.
    fruitless_with: Counter[tuple[str, int]] = field(default_factory=Counter)
    # How often each action was tried after each `Walk.choice`.
    tries_after: Counter[tuple[int, str]] = field(default_factory=Counter)
    # The latest step with each action that led to another kind.
    exits: dict[str, "Edge"] = field(default_factory=dict)
    # Each action that has had an effect here, with how often it followed each change.
    sequels: dict[str, Counter[int]] = field(default_factory=dict)


@dataclass(eq=False)
class State:
    view: View
    kind: Kind
    tries: Counter[str] = field(default_factory=Counter)
    # How often each action was tried after each `Walk.unseen_change`.
    tries_after: Counter[tuple[int | None, str]] = field(default_factory=Counter)
    edges: dict[str, "Edge"] = field(default_factory=dict)
    takes_text: bool | None = None
    # How often a route to it has been taken in vain.
    missed: float = 0
    # Its best action's score, and the kind's count of steps at that time.
    score: float = 0
    scored_at: int = -1


@dataclass(frozen=True)
class Edge:
    step: Step
    target: State


@dataclass(eq=False)
class Entry:
    """Input that reached a new kind of screen, new words or new lines."""

    steps: tuple[Step, ...]
    state: State | None
    picks: int = 0


class Model:
    def __init__(self) -> None:
        self.kinds: list[Kind] = []
        self.lines: set[int] = set()
        # By the kind, the word or the line that each was the first to reach.
        self.entries: dict[Kind | str | int, Entry] = {}
        self.overall = Tally()
        self.vocabulary: set[str] = set()
        # Whether text has been taken where a cursor stood waiting for it.
        self.shows_its_fields = False
        self._states: dict[int, State] = {}
        self._by_controls: defaultdict[int, Tally] = defaultdict(Tally)
        self._kinds_by_controls: dict[int, list[Kind]] = {}

    def tallies(self, state: State) -> tuple[Tally, Tally, Tally]:
        """Those of its kind, of all kinds with the same controls, and of the whole program."""
        return state.kind.tally, self._by_controls[state.view.controls], self.overall

    def locate(self, view: View, previous: State | None) -> State:
        state = self._states.pop(view.fingerprint, None)
        if state is None:
            state = State(view, self._classify(view, previous))
            state.kind.latest_states.append(state)
        state.view = view
        self.vocabulary |= view.words
        self._states[view.fingerprint] = state
        if len(self._states) > _MOST_STATES:
            self._states.pop(next(iter(self._states))).edges.clear()
        return state

    def _classify(self, view: View, previous: State | None) -> Kind:
        def distance(kind: Kind) -> float:
            return len(view.words ^ kind.words) / (len(view.words | kind.words) or 1)

        similar = self._kinds_by_controls.setdefault(view.controls, [])
        nearest = min(similar, key=distance, default=None)
        has_few_new_words = len(view.words - self.vocabulary) <= _LONGEST_MESSAGE
        if nearest and has_few_new_words and distance(nearest) <= _TOLERANCE:
            return nearest
        kind = Kind(view.words, view.words & previous.view.words if previous else frozenset())
        similar.append(kind)
        self.kinds.append(kind)
        return kind


class Walk:
    """One run's way through a model, which learns from each step."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.steps: list[Step] = []
        # Where each step has led. The first step is the start of the program.
        self.states: list[State | None] = []
        self.has_found_news = False
        # The latest step that stayed on its screen but changed it: a tick, a selection, a word.
        self.change = 0
        # The latest change to a check box or a radio button.
        self.choice = 0
        # A kept line that this run has reached on its present screen, with nothing to show for it.
        self.unseen_change: int | None = None
        self._places: list[tuple[State | None, int | None]] = []
        # The steps so far without their detours, as indices, and how many of them must stay.
        self._direct: list[int] = []
        self._kept = 1

    @property
    def state(self) -> State | None:
        return self.states[-1] if self.states else None

    def kinds_passed(self) -> list[Kind]:
        """Those on the direct way from the start to this one."""
        passed = (state.kind for index in self._direct if (state := self.states[index]))
        here = self.state and self.state.kind
        return [*dict.fromkeys(takewhile(lambda kind: kind is not here, passed))]

    def keep_steps_so_far(self) -> None:
        """They may have changed something that no screen shows."""
        self._direct = list(range(len(self.steps)))
        self._kept = len(self._direct)

    def advance(self, step: Step) -> None:
        model, before = self.model, self.state
        known_kinds, new_lines = len(model.kinds), step.lines - model.lines
        model.lines |= new_lines
        new_words = step.view.words - model.vocabulary if step.view else frozenset()
        after = model.locate(step.view, before) if step.view else None
        news = new_words or new_lines
        self.has_found_news |= bool(news) or len(model.kinds) > known_kinds
        if before and step.action.role is not Role.OTHER:
            self._count(before, step, after, is_fruitful=bool(news))
        self._direct.append(len(self.steps))
        self.steps.append(step)
        self.states.append(after)
        if news and not step.ended and len(model.kinds) == known_kinds:
            model.entries[min(new_words) if new_words else min(new_lines)] = Entry(
                self._direct_steps(), after
            )
        if after is not before:
            self.unseen_change = None
        elif kept_lines := [line for line in step.lines if line in model.entries]:
            self.unseen_change = min(kept_lines)
        self._places.append((after, self.unseen_change))
        if after:
            self._drop_detour()
            entry = model.entries.setdefault(after.kind, Entry(self._direct_steps(), after))
            if len(self._direct) - 1 < len(entry.steps):
                entry.steps, entry.state = self._direct_steps(), after

    def _direct_steps(self) -> tuple[Step, ...]:
        return tuple(self.steps[index] for index in self._direct[1:])

    def _drop_detour(self) -> None:
        for position in range(self._kept - 1, len(self._direct)):
            if self._places[self._direct[position]] == self._places[-1]:
                del self._direct[position + 1 :]
                return

    def _count(self, before: State, step: Step, after: State | None, is_fruitful: bool) -> None:
        name, kind, is_typing = step.action.name, before.kind, step.action.role in TYPING
        has_effect = after is not before or is_fruitful or step.echoed
        kind.steps += 1
        if is_typing:
            before.takes_text = step.echoed
            self.model.shows_its_fields |= step.echoed and before.view.awaits_text
            for tally in self.model.tallies(before):
                tally.echoed += step.echoed
                tally.unechoed += not step.echoed
            if not (step.echoed or step.ended):
                return  # the word is as good as ever, once there is a field for it
        before.tries[name] += 1
        before.tries_after[self.unseen_change, name] += 1
        kind.fruitless_with[name, before.view.selection] += not is_fruitful
        for tally in self.model.tallies(before):
            for key in filter(None, (name, step.action.look)):
                tally.tried[key] += 1
                tally.fruitless[key] += not is_fruitful
                tally.ignored[key] += not has_effect
                tally.fatal[key] += step.ended
        if has_effect or name in kind.sequels:
            kind.sequels.setdefault(name, Counter())[self.change] += 1
        kind.tries_after[self.choice, name] += 1
        before.edges.pop(name, None)
        kind.exits.pop(name, None)
        if after and step.action.commands:
            before.edges[name] = Edge(step, after)
            if after.kind is not kind:
                kind.exits[name] = before.edges[name]
        if after and after.kind is kind and after.view.ticks != before.view.ticks:
            self.choice = hash((kind, after.view.ticks))
        if step.echoed:
            # One word is as good as another, unless the screen has asked for it.
            self.change = hash((kind, name if step.action.role is Role.SUGGESTION else ""))
        elif after and has_effect and after.kind is kind:
            self.change = hash((name, after.view.fingerprint))
