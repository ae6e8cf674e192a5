"""How an option is declared, and how a value is checked against its declaration."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar, get_args, get_origin

from tuios_py.errors import TuiosError, did_you_mean
from tuios_py.wording import printable, shorten

T = TypeVar("T")
Value = bool | int | str | tuple[str, ...]
Kind = Literal["bool", "int", "string", "list"]

_KINDS: dict[type, Kind] = {bool: "bool", int: "int", str: "string", tuple: "list"}
_BOOLEANS = {
    **dict.fromkeys(["true", "on", "yes", "1"], True),
    **dict.fromkeys(["false", "off", "no", "0"], False),
}


class BadValue(TuiosError):
    """`closest` is what to use when going on regardless."""

    def __init__(self, problem: str, closest: Value) -> None:
        super().__init__(printable(problem.rstrip()))
        self.closest = closest


@dataclass(frozen=True)
class Form:
    """A shape that text must have, and the words for it."""

    description: str
    accepts: Callable[[str], object]


@dataclass(frozen=True)
class Option:
    path: str
    default: Value
    help: str
    choices: tuple[str, ...] = ()
    range: tuple[int, int] | None = None
    form: Form | None = None
    zero_is_default: bool = False
    # Why it does nothing here, if so. It is accepted so that a Go TUIOS config loads.
    no_effect: str = ""

    @property
    def table(self) -> str:
        return self.path.rpartition(".")[0]

    @property
    def key(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def is_file_only(self) -> bool:
        """No script or tape may point alerts elsewhere, or read where they go."""
        return self.path.startswith("notify.")

    @property
    def kind(self) -> Kind:
        return _KINDS[type(self.default)]

    @property
    def is_limited(self) -> bool:
        """Whether it takes less than every value of its kind."""
        return bool(self.choices or self.range or self.form)

    @property
    def accepted(self) -> str:
        """The valid values, in words."""
        if self.choices:
            return f"{', '.join(self.choices[:-1])} or {self.choices[-1]}"
        if self.range:
            return "a whole number from {} to {}".format(*self.range)
        if self.form:
            return self.form.description
        words = {"bool": "true or false", "int": "a whole number", "list": "a list of texts"}
        return words.get(self.kind, "text")

    def get(self, config: object) -> Value:
        value: Any = config
        for name in self.path.replace("-", "_").split("."):
            value = getattr(value, name)
        assert isinstance(value, bool | int | str | tuple)
        return value

    def check(self, given: object) -> Value:
        """The value that `given` stands for. Any kind of value may be given as text."""
        match self.kind, given:
            case "bool", bool() | int() | str() if str(given).strip().lower() in _BOOLEANS:
                return _BOOLEANS[str(given).strip().lower()]
            case "int", int() | float() | str() if (number := _whole_number(given)) is not None:
                return self._check_number(number)
            case "string", str(text) if "\0" not in text:
                return self._check_text(text)
            case "list", str(text):
                return self.check([text] if text else [])
            case "list", [*items] if all(isinstance(i, str) and "\0" not in i for i in items):
                return tuple(map(str, items))
        raise self._refusal(given)

    def _check_number(self, number: int) -> Value:
        if number == 0 and self.zero_is_default:
            return self.default
        low, high = self.range or (number, number)
        closest = min(max(number, low), high)
        if closest != number:
            raise BadValue(
                f"{number} is outside {low} to {high}. The nearest is {closest}.", closest
            )
        return number

    def _check_text(self, text: str) -> Value:
        # The Go TUIOS writes "" for whatever was never set.
        if not text and (self.choices or self.form):
            return self.default
        if self.choices:
            choice = re.sub("[_ ]", "-", text.strip().lower())
            if choice not in self.choices:
                raise self._refusal(text)
            return choice
        if self.form and not self.form.accepts(text):
            raise self._refusal(text)
        return text

    def _refusal(self, given: object) -> BadValue:
        words = ("true", "false") if self.kind == "bool" else self.choices
        guess = did_you_mean(given, words) if isinstance(given, str) else ""
        return BadValue(f"{describe(given)} is not {self.accepted}. {guess}", self.default)


def _whole_number(given: float | str) -> int | None:
    if isinstance(given, bool):
        return None
    try:
        number = float(given)
    except (ValueError, OverflowError):
        return None
    return int(number) if number.is_integer() else None


def to_toml(value: Value) -> str:
    """Every value of an option is written the same in JSON and in TOML."""
    return json.dumps(value, ensure_ascii=False)


def describe(given: object) -> str:
    """Something found in a file, for a message."""
    if isinstance(given, dict):
        return "a table"
    try:
        return shorten(json.dumps(given, ensure_ascii=False, default=str))
    except (ValueError, RecursionError):
        return "this"


def option(
    default: T,
    help: str,
    *,
    range: tuple[int, int] | None = None,
    form: Form | None = None,
    zero_is_default: bool = False,
    no_effect: str = "",
) -> T:
    """Declare a field of a config table. A `Literal` annotation gives its choices."""
    assert isinstance(default, bool | int | str | tuple)
    declared = Option("", default, help, (), range, form, zero_is_default, no_effect)
    return field(default=default, metadata={"option": declared})


def options_of(table: Any, prefix: str = "") -> Iterator[Option]:
    for member in fields(table):
        if is_dataclass(member.default):
            yield from options_of(member.default, f"{prefix}{member.name}.")
        else:
            key = member.name.replace("_", getattr(table, "word_separator", "_"))
            choices = get_args(member.type) if get_origin(member.type) is Literal else ()
            yield replace(member.metadata["option"], path=prefix + key, choices=choices)


def with_values(config: T, values: Mapping[str, Value]) -> T:
    """A copy of `config` with checked values put at their paths."""

    def put(table: Any, path: str, value: Value) -> Any:
        name, _, rest = path.partition(".")
        return replace(table, **{name: put(getattr(table, name), rest, value) if rest else value})

    for path, value in values.items():
        config = put(config, path.replace("-", "_"), value)
    return config
