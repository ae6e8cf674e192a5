"""A verb's declaration as plain data, for its command, `list-verbs` and the manual."""

from collections.abc import Iterable
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec import inspect as types

_JSON_NAMES: dict[type, str] = {
    types.BoolType: "boolean",
    types.BytesType: "base64",
    types.EnumType: "string",
    types.FloatType: "number",
    types.IntType: "integer",
    types.LiteralType: "string",
    types.StrType: "string",
}


class Parameter(Struct, omit_defaults=True):
    name: str
    type: str
    """As JSON has it. A list ends in []."""
    description: str = ""
    required: bool = False
    accepted: list[str] | None = None
    default: Any = None
    path: bool = False
    """It must be absolute, which the command sees to."""
    role: str = ""
    """How a command line fills it in: as an argv, as text that is typed, as code or a duration."""

    @property
    def is_list(self) -> bool:
        return self.type.endswith("[]")


def parameters_of(struct: type[Struct]) -> list[Parameter]:
    """The parameters of a verb, or the fields of a result."""
    described = types.type_info(struct)
    assert isinstance(described, types.StructType)
    return [_parameter(field) for field in described.fields]


def _parameter(field: types.Field) -> Parameter:
    notes: dict[str, Any] = {}
    kind = _bare(field.type, notes)
    item = _bare(kind.item_type, {}) if isinstance(kind, types.ListType) else kind
    choices: Iterable[object] = ()
    if isinstance(item, types.LiteralType | types.EnumType):
        choices = item.values if isinstance(item, types.LiteralType) else item.cls
    return Parameter(
        name=field.encode_name,
        type=_JSON_NAMES.get(type(item), "object") + "[]" * (item is not kind),
        description=notes.get("description", ""),
        required=field.required,
        accepted=list(map(str, choices)) or None,
        default=None if field.default in (NODEFAULT, "") else field.default,
        path=notes.get("path", False),
        role=notes.get("role", ""),
    )


def _bare(kind: types.Type, notes: dict[str, Any]) -> types.Type:
    """The type inside `Annotated` and `| None`. What the annotations say goes into `notes`."""
    if isinstance(kind, types.Metadata):
        notes |= (kind.extra_json_schema or {}) | (kind.extra or {}) | notes
        return _bare(kind.type, notes)
    if isinstance(kind, types.UnionType):
        return _bare(kind.types[0], notes)
    return kind
