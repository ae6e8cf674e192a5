"""A method for each command of the table. Type checkers read methods.pyi, which is generated."""

from collections.abc import Callable, Iterator
from inspect import Parameter, Signature, cleandoc
from typing import Any

from msgspec import NODEFAULT, structs

from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import R, Verb
from tuios_py.commands.verbs import declared


class Methods:
    def call(self, verb: Verb[R]) -> R:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        for each, verb in commands():
            if each == name:
                setattr(Methods, name, method_for(name, verb))
                return getattr(self, name)
        raise AttributeError(f"tuios has no command {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *dict(commands())})


def commands() -> Iterator[tuple[str, type[Verb[Any]]]]:
    """By the name of each one's method. `Client.events` stands for the two that are left out."""
    for verb in declared():
        if verb.verb not in ("subscribe", "unsubscribe"):
            yield verb.verb.replace("-", "_"), verb


def method_for(name: str, verb: type[Verb[Any]]) -> Callable[..., Any]:
    signature = _signature(verb)

    def method(self: Methods, /, *args: object, **kwargs: object) -> Any:
        try:
            given = signature.bind(self, *args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        del given["self"]
        return self.call(verb(**given))

    described = syntax_of(verb).parameters
    notes = [f"{f.name}: {described[f.encode_name].description}" for f in structs.fields(verb)]
    method.__name__ = method.__qualname__ = name
    method.__doc__ = "\n".join([cleandoc(verb.__doc__ or ""), "", *notes]).strip()
    vars(method)["__signature__"] = signature
    return method


def _signature(verb: type[Verb[Any]]) -> Signature:
    """What is an argument on the command line may be given by position."""
    fields = {field.encode_name: field for field in structs.fields(verb)}
    positional = [each.name for each in syntax_of(verb).arguments]
    parameters = [Parameter("self", Parameter.POSITIONAL_ONLY)]
    for name in dict.fromkeys([*positional, *fields]):
        field = fields[name]
        kind = Parameter.POSITIONAL_OR_KEYWORD if name in positional else Parameter.KEYWORD_ONLY
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        default = Parameter.empty if field.required else default
        parameters.append(Parameter(field.name, kind, default=default))
    return Signature(parameters, return_annotation=verb.returns)
