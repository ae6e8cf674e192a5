"""Verbs about the variables that new panes start with."""

from typing import Annotated

from tuios_py.commands.verb import Cli, Ok, Result, SessionVerb, Trait, about


class SetEnvironment(SessionVerb[Ok], kw_only=True):
    """Set a variable for a session's new panes. It is never written to the disk."""

    verb = "set-environment"
    traits = Trait.PASSIVE
    cli = Cli(arguments=["name", "value"])
    examples = ({"name": "EDITOR", "value": "vi"},)
    name: Annotated[str, about("The variable.", pattern=r"\A[^=\x00]+\Z", max_length=256)]
    value: Annotated[
        Annotated[str, about("", pattern=r"\A[^\x00]*\Z", max_length=65536)] | None,
        about("Without one, an earlier set-environment is taken back."),
    ] = None
    remove: Annotated[bool, about("Have new panes start without it.")] = False
    every_session: Annotated[bool, about("For every session that does not set its own.")] = False


class Variables(Result, tag="environment"):
    variables: dict[str, str | None]
    """null for one that is removed."""

    def plain(self) -> str:
        rows = self.variables.items()
        return "\n".join(f"-{name}" if value is None else f"{name}={value}" for name, value in rows)


class ListEnvironment(SessionVerb[Variables], kw_only=True):
    """List the variables that set-environment has set or removed."""

    verb = "list-environment"
    traits = Trait.QUERY
    examples = ({"inherited": True},)
    every_session: Annotated[bool, about("Those for every session instead.")] = False
    inherited: Annotated[bool, about("Also those that it was started with.")] = False
