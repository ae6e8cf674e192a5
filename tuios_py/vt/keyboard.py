"""Which key encoding a program has asked for: the kitty protocol, or xterm's modifyOtherKeys."""

from typing import Final

from tuios_py.vt.params import Params
from tuios_py.vt.screen import KEYBOARD_STACK_SIZE
from tuios_py.vt.state import State

ALL_FLAGS: Final = 31
OTHER_KEYS: Final = 4


def push_flags(vt: State, params: Params) -> None:
    if params.get(0) <= ALL_FLAGS:
        vt.screen.keyboard = [*vt.screen.keyboard[1:], params.get(0)]


def pop_flags(vt: State, params: Params) -> None:
    count = min(params.amount(), KEYBOARD_STACK_SIZE)
    vt.screen.keyboard = [0] * count + vt.screen.keyboard[:-count]


def change_flags(vt: State, params: Params) -> None:
    stack = vt.screen.keyboard
    flags = params.get(0)
    how = params.get(1, 1)
    if flags <= ALL_FLAGS and how <= 3:
        stack[-1] = flags if how == 1 else stack[-1] | flags if how == 2 else stack[-1] & ~flags


def report_flags(vt: State, params: Params) -> None:
    vt.reply(f"\x1b[?{vt.screen.keyboard[-1]}u")


def set_key_modifiers(vt: State, params: Params) -> None:
    if params.count == 0 or params.get(0) == OTHER_KEYS:
        vt.modify_other_keys = min(params.get(1), 2)


def disable_key_modifiers(vt: State, params: Params) -> None:
    if params.get(0) == OTHER_KEYS:
        vt.modify_other_keys = 0


def report_key_modifiers(vt: State, params: Params) -> None:
    if params.get(0) == OTHER_KEYS:
        vt.reply(f"\x1b[>{OTHER_KEYS};{vt.modify_other_keys}m")
