"""The frontend's life: take the terminal, show a session, and give the terminal back."""

import asyncio
import gc
import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.cells import cell_len

import tuios_py.ui.commands.handlers
import tuios_py.ui.commands.scripts  # noqa: F401  (these register the handlers)
from tuios_py.commands.verbs import declared
from tuios_py.config import paths
from tuios_py.config.keybindings import default_bindings
from tuios_py.config.watch import WatchedSettings
from tuios_py.errors import TuiosError
from tuios_py.installation import changed_after, guard_late_imports, loaded_packages
from tuios_py.protocol.frames import DaemonMessage, Goodbye
from tuios_py.protocol.framing import Unpacker
from tuios_py.protocol.launch import Launch
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.internals import DirectApp, preload_textual
from tuios_py.ui.link.link import Link
from tuios_py.ui.router import Router


def preload() -> None:
    """The part of starting that is the same for every terminal, user's config and session."""
    list(declared())
    default_bindings()
    Unpacker(DaemonMessage)  # msgspec keeps what it learns of the types
    preload_textual()
    _note_what_is_loaded()


def show_session(link: Link, settings: WatchedSettings, typed: bytes) -> Goodbye:
    """Attach, and return or raise only when the terminal is as it was. `typed` was read ahead."""
    with explaining_failures():
        return asyncio.run(_attach(link, settings, typed))


@contextmanager
def explaining_failures() -> Iterator[None]:
    """Around a frontend's whole life. Only a `TuiosError` comes out."""
    Launch.warns_of_config = False  # notices do, and standard error is the screen
    _note_what_is_loaded()
    guard_late_imports()
    try:
        yield
    except TuiosError:
        raise
    except ImportError as error:
        raise TuiosError(
            f"{changed_after('this client')} ({error}).",
            "The session is unharmed. Reinstall tuios if it is gone, and run: tuios attach",
        ) from None
    except Exception as error:
        report = paths.runtime_folder() / "client-crash.log"
        report.write_text(traceback.format_exc(), errors="backslashreplace")
        raise TuiosError(
            f"The frontend failed with {error!r} (details in {report}).",
            "The session is unharmed: tuios attach",
        ) from None


def _note_what_is_loaded() -> None:
    cell_len("界")  # Rich imports its widths for the first such text, and drawing must not fail
    loaded_packages()


async def _attach(link: Link, settings: WatchedSettings, typed: bytes) -> Goodbye:
    await link.attach()
    return await show(Frontend(link, settings), Router, typed)


async def show(
    frontend: Frontend, new_router: Callable[[Frontend], Router], typed: bytes = b""
) -> Goodbye:
    loop = asyncio.get_running_loop()
    app = DirectApp()
    loop.set_exception_handler(
        lambda _, context: frontend.fail(context.get("exception") or OSError(context["message"]))
    )
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        goodbye = Goodbye(f"[detached by {number.name}]", 128 + number)
        loop.add_signal_handler(number, frontend.finish, goodbye)
    # Stopping would hand the shell a terminal in our modes. Detaching is the way to leave.
    loop.add_signal_handler(signal.SIGTSTP, lambda: None)

    async with app.showing(frontend.desktop, on_error=frontend.fail):
        with frontend.host.taken_over(typed):
            running = asyncio.create_task(_run(frontend, new_router))
            try:
                return await frontend.outcome
            finally:
                running.cancel()


async def _run(frontend: Frontend, new_router: Callable[[Frontend], Router]) -> None:
    try:
        list(declared())  # now, so that keys still work if our files are replaced later
        router = new_router(frontend)
        await router.start()
        gc.freeze()  # a collection then never walks the modules while somebody types
        gc.enable()
        await frontend.link.run(router)
    except Exception as error:
        frontend.fail(error)
