"""From loose parameters to a valid verb, or to a refusal that says what to change."""

import re
from collections.abc import Mapping
from typing import Any, cast

import msgspec

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.parameters import parameters_of
from tuios_py.commands.verb import Verb
from tuios_py.errors import nearest


def make_verb(verb: type[Verb[Any]], params: Mapping[str, object]) -> Verb[Any]:
    """A number or a switch may be given as text."""
    try:
        return cast(Verb[Any], msgspec.convert(params, verb, strict=False))
    except msgspec.ValidationError as error:
        raise bad_params(verb, str(error)) from None
    except UnicodeEncodeError:
        raise VerbError(ErrorCode.INVALID_PARAMS, "An argument is not valid UTF-8.") from None


def bad_params(verb: type[Verb[Any]], complaint: str) -> VerbError:
    """Puts msgspec's complaint in the protocol's terms."""
    parameters = {each.name: each for each in parameters_of(verb)}
    reason, _, place = complaint.rpartition(" - at `$.")
    hint = Hint(verb.verb, accepted=list(parameters))
    if unknown := re.match("Object contains unknown field `([^`]{0,80})", complaint):
        hint.param, hint.did_you_mean = unknown[1], nearest(unknown[1], parameters)
        problem = f"{verb.verb} has no parameter {hint.param!r}."
    elif parameter := parameters.get(re.split(r"\W", place[:80])[0]):
        hint = Hint(verb.verb, param=parameter.name, accepted=parameter.accepted)
        if parameter.accepted:
            hint.did_you_mean = nearest(reason.rpartition(" ")[2].strip("'"), parameter.accepted)
            hint.detail = f"Give one of {', '.join(parameter.accepted)}."
        if "matching regex" in reason:
            reason = "it may hold no control characters"
        problem = f"Bad {parameter.name} for {verb.verb}: {reason[:200]}."
    elif missing := re.fullmatch(r"Object missing required field `(\w+)`", complaint):
        hint = Hint(verb.verb, param=missing[1], accepted=parameters[missing[1]].accepted)
        problem = f"{verb.verb} needs {hint.param}."
    else:
        problem = "params must be a JSON object."
    return VerbError(ErrorCode.INVALID_PARAMS, problem, hint)
