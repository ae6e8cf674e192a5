"""Verbs about a session's options and the themes."""

from typing import Annotated

from msgspec import Struct, field

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Ok, Result, SessionVerb, Trait, about

Key = Annotated[str, about("As table.key. A bare key is one of appearance.", max_length=256)]


class OptionRow(Struct, omit_defaults=True):
    path: str
    type: str
    section: str
    description: str
    default: str
    accepted: list[str] | None = None
    min: int | None = None
    max: int | None = None
    deprecated: str = ""
    session_value: str | None = None


class OptionList(Result, tag="option_list"):
    options: list[OptionRow]
    sections: list[str]
    total: int

    def plain(self) -> str:
        return columns(
            [
                row.path,
                row.default if row.session_value is None else row.session_value,
                f"No effect: {row.deprecated}." if row.deprecated else row.description,
            ]
            for row in self.options
        )


class ListOptions(SessionVerb[OptionList], kw_only=True):
    """List the options, with their defaults and what this session has in their place."""

    verb = "list-options"
    traits = Trait.QUERY
    cli = Cli(arguments=["prefix"])
    section: Annotated[str, about("Only those of this table.")] = ""
    prefix: Annotated[str, about("Only those whose path starts so.")] = ""


class OptionSet(Result, tag="option_set"):
    key: str
    value: str
    applied: bool
    reason: str = ""
    deprecated: str = ""

    def plain(self) -> str:
        return f"Set {self.key} = {self.value}"

    def remark(self) -> str:
        return self.reason


class SetOption(SessionVerb[OptionSet], kw_only=True):
    """Set an option for one session and its clients. config.toml stays as it is.

    A key such as bind.alt+x, or bind.copy.Y, binds that key to a command.
    """

    verb = "set-option"
    traits = Trait.PASSIVE
    cli = Cli("set-config", arguments=["key", "value"])
    examples = ({"key": "border_style", "value": "double"},)
    key: Key
    value: Annotated[str, about("Text, even for a number or a switch.", max_length=65536)] = ""


class UnsetOption(SessionVerb[Ok], kw_only=True):
    """Let a session follow config.toml again, where set-option or a flag had set an option."""

    verb = "unset-option"
    traits = Trait.PASSIVE
    cli = Cli("unset-config")
    examples = ({"key": "border_style"},)
    key: Key


class ReloadConfig(SessionVerb[Ok], kw_only=True):
    """Read config.toml again, in a session and its clients."""

    verb = "reload-config"
    traits = Trait.PASSIVE
    examples = ({},)
    quiet: Annotated[bool, about("Only in the session, and without a notice.")] = False


class OptionValue(Result, tag="option"):
    key: str
    value: str
    source: str
    default: str
    option_type: str

    def plain(self) -> str:
        return self.value


class GetOption(SessionVerb[OptionValue], kw_only=True):
    """Read an option as it stands in a session."""

    verb = "get-option"
    traits = Trait.QUERY
    cli = Cli("get-config", bare_json=True)
    examples = ({"key": "appearance.theme"},)
    key: Key


class Palette(Struct):
    id: str
    display_name: str
    dark: bool
    bg: str
    fg: str
    cursor: str
    swatches: dict[str, str]
    illegible: list[str]


class ThemeList(Result, tag="theme_list"):
    total: int
    matched: int
    session: str
    active: str
    active_source: str
    themes_dir: str
    themes: list[str] = field(default_factory=list)
    truncated: bool = False
    problems: list[str] = field(default_factory=list)
    palette: Palette | None = None

    def plain(self) -> str:
        if palette := self.palette:
            grounds = {"id": palette.id, "fg": palette.fg, "bg": palette.bg}
            return columns((grounds | {"cursor": palette.cursor} | palette.swatches).items())
        return "\n".join(f"{'*' if id == self.active else ' '} {id}" for id in self.themes)

    def remark(self) -> str:
        more = [f"{self.matched} match. Narrow them with --filter."] * self.truncated
        return "\n".join(self.problems + more)


class ListThemes(SessionVerb[ThemeList], kw_only=True):
    """List up to 100 themes, or give the colours of one."""

    verb = "list-themes"
    traits = Trait.QUERY
    cli = Cli(arguments=["theme"])
    examples = ({"theme": "nord"},)
    theme: Annotated[str, about("The theme whose colours are wanted.", max_length=256)] = ""
    filter: Annotated[str, about("Only those whose id holds this.", max_length=256)] = ""


class ToggleLock(SessionVerb[Ok]):
    """Turn `keybindings.lock` on or off in a session. Locked, panes get all but the leader."""

    verb = "toggle-lock"
