"""How an option is declared, and how a value is checked against its declaration."""

import json
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from inspect import get_annotations
from operator import attrgetter
from typing import Any, ClassVar, Literal, TypeVar, cast, dataclass_transform, get_args, get_origin

from msgspec import Struct, StructMeta
from msgspec.structs import replace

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


class Form(Struct, frozen=True):
    """A shape that text must have, and the words for it."""

    description: str
    accepts: Callable[[str], object]


class Option(Struct, frozen=True):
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
        return cast(Value, attrgetter(self.path.replace("-", "_"))(config))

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
    return cast(T, Option("", default, help, (), range, form, zero_is_default, no_effect))


class _TableType(StructMeta):
    """Puts each option's default in its place, and keeps its declaration."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], **more: Any) -> Any:
        own = {key: value for key, value in body.items() if isinstance(value, Option)}
        defaults = {key: declared.default for key, declared in own.items()}
        declared = {**getattr(bases[0], "declared", {}), **own}
        return super().__new__(cls, name, bases, body | defaults | {"declared": declared}, **more)


@dataclass_transform(frozen_default=True)
class Table(Struct, frozen=True, metaclass=_TableType):
    """A table of config.toml, whose fields are options and further tables."""

    declared: ClassVar[Mapping[str, Option]]
    word_separator: ClassVar[str] = "_"


def options_of(table: Table, prefix: str = "") -> Iterator[Option]:
    types = ChainMap(*map(get_annotations, type(table).__mro__))
    for name in table.__struct_fields__:
        if declared := table.declared.get(name):
            choices = get_args(types[name]) if get_origin(types[name]) is Literal else ()
            path = prefix + name.replace("_", table.word_separator)
            yield replace(declared, path=path, choices=choices)
        else:
            yield from options_of(getattr(table, name), f"{prefix}{name}.")


def with_values(config: T, values: Mapping[str, Value]) -> T:
    """A copy of `config` with checked values put at their paths."""

    def put(table: Any, path: str, value: Value) -> Any:
        name, _, rest = path.partition(".")
        return replace(table, **{name: put(getattr(table, name), rest, value) if rest else value})

    for path, value in values.items():
        config = put(config, path.replace("-", "_"), value)
    return config
