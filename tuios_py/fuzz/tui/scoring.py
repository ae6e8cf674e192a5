"""How much an action, a state or a kind of screen is still expected to yield, from 0 to 1.

An action starts at its priority, and loses value for each time that it has led nowhere: most in
this very state, less on this kind of screen, and least elsewhere.
"""

import math

from tuios_py.fuzz.tui.model import Kind, Model, State
from tuios_py.fuzz.tui.views import TYPING, Action, Role

_DRAWN_ANEW = (Role.TEXT, Role.KEY, Role.GESTURE)
# What an action that is known to work is worth after a change, or a choice, that it has not yet
# followed.
_SEQUEL, _CONSEQUENCE = 0.3, 0.8
# What any key is worth after a change that only the lines have shown.
_RETRY = 0.1


def of_kind(model: Model, kind: Kind) -> float:
    return max(of_state(model, state) for state in kind.latest_states)


def of_state(model: Model, state: State) -> float:
    """Scores are kept until something more is tried on that kind of screen."""
    if state.scored_at != state.kind.steps:
        scores = (of_action(model, state, each) for each in state.view.actions)
        state.scored_at, state.score = state.kind.steps, max(scores, default=0)
    return state.score / (1 + state.missed) ** 2


def of_action(model: Model, state: State, action: Action) -> float:
    name = action.name
    kind, similar, overall = model.tallies(state)
    score = _priority(model, state, action)
    if not overall.tried[name]:
        return score
    if action.role is Role.FIELD and state.takes_text is False:
        return score * _fading(state.tries[name], 2)
    if action.role in _DRAWN_ANEW:
        return score * _fading(kind.fruitless[name], 0.7)
    score *= kind.chance_of_effect(name) * similar.chance_of_effect(name)
    score *= math.sqrt(overall.chance_of_effect(name))
    score *= _fading(3 * kind.fatal[name], 2) * _fading(overall.fatal[name], 1)
    score *= _fading(state.tries[name], 2)
    score *= _fading(state.kind.fruitless_with[name, state.view.selection], 0.6)
    # What a move does depends on the state, and so does what Enter selects.
    power = 0.2 if action.role in (Role.MOVE, Role.SELECT) else 0.4
    return score * _fading(kind.fruitless[name], power) * _fading(similar.fruitless[name], power)


def as_follow_up(model: Model, state: State, action: Action, change: int) -> float:
    """A tick in one dialog may matter only two dialogs later."""
    followed, tally = state.kind.sequels.get(action.name), state.kind.tally
    if not followed or action.role is Role.MOVE or tally.fatal[action.name]:
        return 0
    score = _SEQUEL * _priority(model, state, action) * tally.chance_of_effect(action.name)
    return score * _fading(followed[change], 2) * _fading(followed.total() - 1, 0.7)


def as_consequence(model: Model, state: State, action: Action, choice: int) -> float:
    """Each way on is worth another try after a new choice, which may have changed it."""
    kind, name = state.kind, action.name
    if not choice or name not in kind.exits or kind.tally.fatal[name]:
        return 0
    score = _CONSEQUENCE * _priority(model, state, action) * kind.tally.chance_of_effect(name)
    return score * _fading(kind.tries_after[choice, name], 4)


def as_retry(state: State, action: Action, unseen_change: int | None) -> float:
    """The same screen may hide another state, in which a useless key has a use."""
    if unseen_change is None or not action.key or state.kind.tally.fatal[action.name]:
        return 0
    return _RETRY * action.priority * _fading(state.tries_after[unseen_change, action.name], 3)


def as_confirmation(state: State, action: Action) -> float:
    """For text that has just been typed, and would do nothing if it were left in its field."""
    if action.role in (Role.BUTTON, Role.CLICK):
        score = action.priority * _freshness(state, action)
        score *= 1 if action.role is Role.BUTTON else 0.4
    else:
        score = 0.7 if action.key == "Enter" else 0
    fatal = state.kind.tally.fatal[action.name]
    return score * _fading(state.tries[action.name], 2) * _fading(fatal, 2)


def _freshness(state: State, action: Action) -> float:
    """What was on the screen before a dialog opened is probably behind it."""
    return 0.3 if action.words and action.words <= state.kind.background else 1


def _fading(count: int, power: float) -> float:
    return float((1 + count) ** -power)


def _priority(model: Model, state: State, action: Action) -> float:
    priority = action.priority * _freshness(state, action)
    kind, similar, overall = model.tallies(state)
    if action.role in TYPING:
        if action.role is not Role.SUGGESTION:  # there is no end of words, and most are alike
            priority *= _fading(similar.echoed // 2, 0.7)
        return priority * _chance_of_field(model, state)
    if action.role is Role.FIELD and state.takes_text is not False:
        return priority * 0.2
    if action.look:  # titles look like other titles, and buttons like other buttons
        return priority * max(overall.chance_of_effect(action.look), 0.1)
    is_field = state.takes_text or (state.takes_text is None and kind.echoed > 2 * kind.unechoed)
    return (
        priority * 0.1 if is_field and (len(action.key) == 1 or action.key == "Space") else priority
    )


def _chance_of_field(model: Model, state: State) -> float:
    if state.takes_text is not None:
        return 1 if state.takes_text else 0.01
    kind, similar, overall = model.tallies(state)
    seen = kind if kind.echoed or kind.unechoed else similar
    if state.view.awaits_text or state.view.has_field:
        return (seen.echoed + 1) / (seen.echoed + 1 + seen.unechoed)
    if model.shows_its_fields:
        return 0.05 * _fading(seen.unechoed, 2)
    prior = 0.6 * ((1 + overall.echoed) / (1 + overall.echoed + overall.unechoed)) ** 0.5
    share = (seen.echoed + 1) / (seen.echoed + 1 + seen.unechoed)
    return float((seen.echoed + prior) / (seen.echoed + 1) * share**2)
