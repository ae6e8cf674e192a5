"""A recording as the source of a test for pytest."""

import re
from dataclasses import asdict
from typing import Any

from tuios_py.harness.tape import checks, expectations, inputs, setup
from tuios_py.harness.tape.parser import Tape
from tuios_py.harness.tape.player import TapeCommand


def format_pytest(tape: Tape, name: str, argv: list[str], **options: Any) -> str:
    """`tape` is what follows the Spawn line, and `options` are Terminal's."""
    body = [f"terminal = {_call('tuitest.spawn', argv, **options)}", *map(_statement, tape)]
    imports = [
        *(["import time"] if any(line.startswith("time.") for line in body) else []),
        *(
            ["from tuios_py.harness import expect"]
            if any(line.startswith("expect") for line in body)
            else []
        ),
    ]
    heading = "\n\n".join(
        ['"""Recorded by tuitest. Check the waits, then run pytest."""', *imports]
    )
    function = re.sub(r"\W+", "_", name.removeprefix("test_"), flags=re.ASCII)
    return f"{heading}\n\n\ndef test_{function}(tuitest):\n" + "".join(
        f"    {line}\n" for line in body
    )


def _statement(command: TapeCommand) -> str:
    timeout = getattr(command, "timeout", None)
    expect = _call("expect", _Code("terminal"), timeout=timeout)
    match command:
        case inputs.Type(text):
            return _call("terminal.type", text)
        case inputs.Key(keys, detail):
            given = (
                {name: value for name, value in asdict(detail).items() if value} if detail else {}
            )
            return _call("terminal.press", *keys, **given)
        case inputs.Paste(data):
            return _call("terminal.paste", _as_text(data))
        case inputs.Raw(data):
            return _call("terminal.send", _as_text(data))
        case inputs.Mouse(action, button, x, y, options):
            return _call("terminal.mouse", action, button, x, y, *options)
        case inputs.Focus(direction):
            return _call("terminal.focus", direction == "In")
        case inputs.Resize(cols, rows):
            return _call("terminal.resize", cols, rows)
        case checks.Wait(pattern, negated=True):
            return _call(f"{expect}.not_.to_contain_text", pattern)
        case checks.Wait(pattern):
            wait = "wait_for_regex" if command.is_regex and "\\" in pattern else "wait_for_text"
            return _call(f"terminal.{wait}", pattern, timeout=timeout)
        case checks.WaitOutput() | checks.WaitIdle() | checks.WaitStable():
            wait = type(command).__name__.lower().replace("wait", "wait_for_")
            return _call(f"terminal.{wait}", timeout=timeout)
        case checks.ExpectExit(code):
            status = _call("terminal.wait_for_exit", timeout=timeout)
            return f"assert {status}.signal" if code == -1 else f"assert {status}.code == {code}"
        case checks.ExpectNoCrash():
            return "assert terminal.crash() is None"
        case expectations.ExpectStyle(target):
            locator = _Code(_call("terminal.get_by_text", target.text.source))
            return _call(
                f"{_call('expect', locator, timeout=timeout)}.to_have_style",
                **{name: _Code(repr(value)) for name, value in command.style.items()},
            )
        case expectations.ExpectCursor((x, y)):
            return _call(f"{expect}.to_have_cursor", x, y)
        case expectations.ExpectMode(name, value):
            return _call(f"{expect}.to_have_modes", **{expectations.MODES[name]: value})
        case expectations.Snapshot(name, masks=masks):
            terminal = _Code("terminal")
            return _call("tuitest.snapshot", terminal, name, mask=[*masks] or None, timeout=timeout)
        case setup.Sleep(seconds):
            return _call("time.sleep", seconds)
    raise TypeError(f"a recording never holds {command}")


class _Code(str):
    """Source that is written as it is."""


def _as_text(data: bytes) -> str | bytes:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def _call(function: str, /, *args: object, **options: object) -> str:
    """Options that are None are left out."""
    given = [f"{name}={_source(value)}" for name, value in options.items() if value is not None]
    return f"{function}({', '.join([*map(_source, args), *given])})"


def _source(value: object) -> str:
    """`repr`, but with the double quotes that formatters prefer."""
    if isinstance(value, _Code):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in text else text
