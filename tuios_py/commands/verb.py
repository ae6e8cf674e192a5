"""What a verb is. It declares one command, whole: name, parameters, result, spelling and help."""

from collections.abc import Mapping, Sequence
from enum import Flag, auto
from typing import Annotated, Any, ClassVar, Generic, TypeVar, cast, get_args

import msgspec
from msgspec import Meta, Struct

from tuios_py.commands.envelope import ErrorCode, Hint, Reply, Request, VerbError
from tuios_py.commands.groups import MODULES, Group
from tuios_py.commands.tables import columns


def about(description: str, **limits: Any) -> Meta:
    """A parameter's help, and any of the limits that `msgspec.Meta` takes."""
    return Meta(description=description, **limits)


class Cli(Struct, frozen=True):
    """How a verb is typed as a `tuios` command. A parameter that is no argument is an --option."""

    name: str = ""
    """Where it differs from the verb's."""
    arguments: Sequence[str] | None = None
    """By default the required parameters and any program to run, in the order of their fields."""
    flags: Mapping[str, str] = {}
    """Other spellings, as in "-l --literal" or "--on/--off". An empty one leaves it out."""
    bare_json: bool = False
    """--json prints the result as it came, and an error as plain text."""
    dashes_start_command: bool = False
    """All after `--` is the last argument, even if those before it were left out."""


class Trait(Flag):
    """What `execute`, the recorder and the guards must know about a command."""

    NONE = 0
    QUERY = auto()
    """It changes nothing, and a key or the prompt that runs it shows its result."""
    PASSIVE = auto()
    """It leaves the layout as it is, and does not make its client the one used last."""
    RECORDED = auto()
    """A recording writes it down."""
    IN_CLIENT = auto()
    """A frontend carries it out. One on another machine takes none from its daemon."""
    FOR_VIEWERS = auto()
    """A read-only connection may use it, on its own client."""
    TAKES_KEYS = auto()
    """It may decide who gets the next keys, so a frontend holds those until it is answered."""
    COPIES = auto()
    """It lets another machine's daemon set the clipboard once."""


class Result(Struct, tag_field="type", omit_defaults=True):
    """A field without a default is always sent; one at its default is left out."""

    line_end: ClassVar[str] = "\n"

    def plain(self) -> str:
        """What the verb's command prints without --json."""
        return columns([f"{name}:", value] for name, value in msgspec.structs.asdict(self).items())

    def as_json(self) -> dict[str, object]:
        """What it prints with --json."""
        fields: dict[str, object] = msgspec.to_builtins(self)
        del fields["type"]
        return {"success": True, "message": "command executed"} | fields

    def remark(self) -> str:
        """What it prints on standard error."""
        return ""

    def status(self) -> int:
        """What it exits with."""
        return 0


class Ok(Result, tag="ok"):
    def plain(self) -> str:
        return ""


R = TypeVar("R", bound=Result)
VERBS: dict[str, type["Verb[Any]"]] = {}


class Verb(Struct, Generic[R], forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A request whose result is an `R`. A subclass that sets `verb` joins `VERBS`."""

    verb: ClassVar[str]
    returns: ClassVar[type[Result]]
    traits: ClassVar[Trait] = Trait.NONE
    cli: ClassVar[Cli | None] = Cli()
    """None for one that only makes sense on the socket."""
    examples: ClassVar[Sequence[Mapping[str, object]]] = ()
    one_of: ClassVar[Sequence[str]] = ()
    """Parameters of which it takes exactly one."""
    any_of: ClassVar[Sequence[str]] = ()
    """Parameters of which it needs at least one."""

    def __init_subclass__(cls) -> None:
        if "verb" in vars(cls):
            (cls.returns,) = get_args(vars(cls)["__orig_bases__"][0])
            VERBS[cls.verb] = cls

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0]

    @classmethod
    def group(cls) -> Group:
        """That of its module. The few that are declared elsewhere attach to a session."""
        return MODULES.get(cls.__module__.rpartition(".")[2], Group.SESSIONS)

    def check(self) -> None:
        """Raise VerbError for what the types of its parameters cannot rule out."""
        if names := self.one_of or self.any_of:
            blank = type(self)()
            count = sum(getattr(self, name) != getattr(blank, name) for name in names)
            if count == 0 or (count > 1 and self.one_of):
                start = "takes exactly one of" if self.one_of else "needs"
                listed = f"{', '.join(names[:-1])} {'and' if self.one_of else 'or'} {names[-1]}"
                hint = Hint(self.verb, accepted=list(names))
                raise VerbError(ErrorCode.INVALID_PARAMS, f"{self.verb} {start} {listed}.", hint)

    def default_to(self, session: str, window: str) -> None:
        """The command was typed in this pane."""

    def seconds_to_wait(self) -> float | None:
        """How long the daemon may rightly keep silent. None is for ever."""
        return 0

    def resume(self, seconds_passed: float) -> bool:
        """The daemon hung up. Returns whether to ask its successor for what is left."""
        return False

    def to_line(self) -> bytes:
        return msgspec.json.encode(Request(self.verb, msgspec.to_builtins(self))) + b"\n"

    def read_reply(self, line: bytes) -> R:
        reply = msgspec.json.decode(line, type=Reply)
        if reply.error:
            raise VerbError(reply.error.code, reply.error.message, reply.error.hint)
        return cast(R, msgspec.json.decode(reply.result, type=self.returns))


NAME_LIMIT = 256
Name = Annotated[str, Meta(max_length=NAME_LIMIT, pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]
WorkspaceNumber = Annotated[int, about("From 1 to 99.", ge=1, le=99)]


class SessionVerb(Verb[R], kw_only=True):
    session: Annotated[str, about("Default: the most recently active.")] = ""
    client: Annotated[
        str, about("An id or terminal from list-clients. Default: the one used last.")
    ] = ""

    def default_to(self, session: str, window: str) -> None:
        if not self.client:
            self.session = self.session or session


class WindowVerb(SessionVerb[R], kw_only=True):
    window: Annotated[
        str, about("An id, index, id prefix, name or title. Default: the focused one.")
    ] = ""

    def default_to(self, session: str, window: str) -> None:
        if self.session in ("", session) and not self.client:
            self.session, self.window = session, self.window or window
