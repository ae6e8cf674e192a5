"""The frontend's life: take the terminal, show a session, and give the terminal back."""

import asyncio
import gc
import signal
import traceback
from typing import Any

import tuios_py.ui.actions  # noqa: F401  (registers the handlers)
from tuios_py.config import paths
from tuios_py.config.watch import WatchedSettings
from tuios_py.errors import TuiosError
from tuios_py.protocol.client import Client
from tuios_py.protocol.frames import Goodbye
from tuios_py.ui.frontend import Frontend
from tuios_py.ui.internals import DirectApp
from tuios_py.ui.link import Link
from tuios_py.ui.router import Router


def show_session(client: Client, settings: WatchedSettings) -> Goodbye:
    """`client` has attached. Returns when the terminal is as it was."""
    try:
        return asyncio.run(_show(client, settings))
    except Exception as error:
        report = paths.runtime_folder() / "client-crash.log"
        report.write_text(traceback.format_exc(), errors="backslashreplace")
        raise TuiosError(
            f"The frontend failed with {error!r} (details in {report}).",
            "The session is unharmed: tuios attach",
        ) from None


async def _show(client: Client, settings: WatchedSettings) -> Goodbye:
    loop = asyncio.get_running_loop()
    app = DirectApp()
    frontend = Frontend(Link(client), settings)
    loop.set_exception_handler(
        lambda _, context: frontend.fail(context.get("exception") or OSError(context["message"]))
    )
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        goodbye = Goodbye(f"[detached by {number.name}]", 128 + number)
        loop.add_signal_handler(number, frontend.finish, goodbye)

    async with app.showing(frontend.desktop, on_error=frontend.fail):
        with frontend.host.taken_over():
            router = Router(frontend)
            starting = asyncio.create_task(router.start())
            either: list[asyncio.Future[Any]] = [starting, frontend.outcome]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if starting.done():
                starting.result()
            gc.freeze()  # a collection then never walks the modules while somebody types
            return await frontend.outcome
