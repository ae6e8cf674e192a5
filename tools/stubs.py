"""The stubs that show each command of the Python client to type checkers and editors.

tests/config/test_docs.py writes them with the manual's tables, and fails while they are stale.
"""

import inspect
import textwrap
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from tuios_py.client import methods, verbs
from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import Verb

FOLDER = Path(methods.__file__).parent
HEAD = """\
# Generated from the command table by: TUIOS_UPDATE_DOCS=1 pytest tests/config/test_docs.py
# ruff: noqa
# fmt: off
"""


def spelled(kind: Any, imports: set[str]) -> str:
    """A type as source text. The lines that import its names are added to `imports`."""
    origin, args = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return spelled(args[0], imports)
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, args))}]"
    if origin in (Union, UnionType):
        return " | ".join(spelled(each, imports) for each in args)
    if origin:
        return f"{origin.__name__}[{', '.join(spelled(each, imports) for each in args)}]"
    if kind in (NoneType, ...):
        return "None" if kind is NoneType else "..."
    if kind.__name__ in verbs.__all__:
        return f"verbs.{kind.__name__}"
    if kind.__module__ != "builtins":
        imports.add(f"from {kind.__module__} import {kind.__name__}\n")
    return str(kind.__name__)


def method_stub(name: str, verb: type[Verb[Any]], imports: set[str]) -> str:
    method, hints = methods.method_for(name, verb), get_type_hints(verb)
    paths = [each.name for each in syntax_of(verb).parameters.values() if each.path]
    words = ["self"]
    for each in list(inspect.signature(method).parameters.values())[1:]:
        if each.kind is each.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        kind = "str | PathLike[str]" if each.name in paths else spelled(hints[each.name], imports)
        default = "" if each.default is each.empty else f" = {each.default!r}"
        words.append(f"{each.name}: {kind}{default}")
    doc = textwrap.indent('"""' + str(method.__doc__).replace("\\", "\\\\") + '\n"""', " " * 8)
    return f"    def {name}({', '.join(words)}) -> {spelled(verb.returns, imports)}:\n{doc}\n"


def methods_stub() -> str:
    imports = {
        "from os import PathLike\n",
        "from typing import Literal\n",
        "import tuios_py.client.verbs as verbs\n",
        "from tuios_py.commands.verb import R, Verb\n",
    }
    body = [method_stub(name, verb, imports) for name, verb in sorted(methods.commands())]
    start = "\nclass Methods:\n    def call(self, verb: Verb[R]) -> R: ...\n"
    return "".join([HEAD, *sorted(imports), start, *body])


def verbs_stub() -> str:
    lines = (f"from {getattr(verbs, n).__module__} import {n} as {n}\n" for n in verbs.__all__)
    return HEAD + "".join(sorted(lines))


STUBS = {FOLDER / "methods.pyi": methods_stub, FOLDER / "verbs.pyi": verbs_stub}
