"""Going to any window, workspace or session, with a live preview of each."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from textual.strip import Strip

from tuios_py.commands.verbs.agents import most_urgent
from tuios_py.commands.verbs.clients import OpenOverlay, SwitchSession
from tuios_py.commands.verbs.finding import (
    Overview,
    Picture,
    Preview,
    SessionOverview,
    WindowOverview,
)
from tuios_py.commands.verbs.sessions import KillSession, NewSession
from tuios_py.commands.verbs.workspaces import SelectWorkspace
from tuios_py.errors import TuiosError
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.decorations import with_tilde
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.overlays import naming
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.ui.overlays.listing import Item, ranked
from tuios_py.ui.overlays.miniature import miniature
from tuios_py.ui.overlays.picker import Picker
from tuios_py.wording import counted

_RENEW_SECONDS = 0.5


@dataclass(frozen=True)
class Place:
    session: str
    workspace: int = 0
    window: str = ""
    # The name that the user gave it, and what it goes by without one.
    names: tuple[str, str] = field(default=("", ""), compare=False)


async def open_switcher(frontend: Frontend, verb: OpenOverlay) -> None:
    kind = {"windows": Windows, "workspaces": Workspaces}.get(verb.overlay, Sessions)
    frontend.open(kind(frontend, (await frontend.link.call(Overview())).sessions))


class Switcher(Picker[Place]):
    """The first of the sessions is the one on show."""

    WIDTH, HEIGHT = 150, 34
    PREVIEW = "right"
    HEADING = PLACEHOLDER = ""
    MORE_KEYS: Sequence[str] = ()

    def __init__(self, frontend: Frontend, sessions: list[SessionOverview]) -> None:
        super().__init__(frontend, self.HEADING, placeholder=self.PLACEHOLDER)
        self.footer = self.hints("Enter go", "Ctrl+R rename", *self.MORE_KEYS, "Esc close")
        self.item_keys["ctrl+r"] = lambda item: self.rename(item.value)
        self._picture: Picture | None = None
        self._has_moved = asyncio.Event()
        self.sessions = sessions
        self.refill(list(self.places()))
        self.listing.select(self.first_choice())
        self.while_open(self._watch())

    def places(self) -> Iterator[Item[Place]]:
        raise NotImplementedError

    def first_choice(self) -> Place:
        raise NotImplementedError

    def rename(self, place: Place) -> None:
        raise NotImplementedError

    def mark(self, is_here: bool, windows: list[WindowOverview]) -> tuple[str, int]:
        glyphs, colors = self.state.look.glyphs, self.state.look.colors
        if is_here:
            return glyphs.dot, colors.accent
        if any(window.bell for window in windows):
            return glyphs.bell, colors.error
        return glyphs.activity if any(w.activity for w in windows) else " ", colors.warning

    def agents(self, windows: list[WindowOverview]) -> str:
        """The state of the agent that is most in need of somebody, to go before an aside."""
        state = most_urgent(window.agent_state for window in windows)
        mark = self.state.look.agent_mark(state)
        return f"{mark[0]} {state.replace('_', ' ')}  " if mark else ""

    def choose(self, item: Item[Place]) -> Outcome:
        self.frontend.execute(SwitchSession(name=item.value.session, window=item.value.window))
        return None

    def moved(self) -> None:
        self._has_moved.set()

    def preview(self, item: Item[Place], width: int, height: int) -> Sequence[Strip]:
        return miniature(self.state.look, self._picture, width, height) if self._picture else []

    async def reload(self) -> None:
        self.sessions = (await self.frontend.link.call(Overview())).sessions
        if (places := list(self.places())) != self.items:
            self.refill(places)

    async def _watch(self) -> None:
        """The last picture stays until the next has come, so that moving never flickers."""
        # Not `True`: `wait_for` can swallow a cancellation that comes with its result.
        while self in self.frontend.overlays:
            self._has_moved.clear()
            picture = None
            if (chosen := self.listing.chosen) and (place := chosen.value).session:
                with suppress(TuiosError):  # it may have closed
                    picture = await self.frontend.link.call(
                        Preview(
                            session=place.session, workspace=place.workspace, window=place.window
                        )
                    )
            if picture != self._picture:
                self._picture = picture
                self.frontend.desktop.redraw()
            try:
                await asyncio.wait_for(self._has_moved.wait(), _RENEW_SECONDS)
            except TimeoutError:
                with suppress(TuiosError):  # the link may be down
                    await self.reload()


class Windows(Switcher):
    HEADING, PLACEHOLDER = "Windows", "A name, program, folder or session"

    def places(self) -> Iterator[Item[Place]]:
        look = self.state.look
        for session in self.sessions:
            label = session.display_name or session.name
            for window in sorted(session.windows, key=lambda window: window.workspace):
                workspace = session.workspace_names[window.workspace] or window.workspace
                yield Item(
                    Place(session.name, 0, window.id, (window.name, window.title)),
                    window.name or window.title,
                    detail=PurePath(with_tilde(window.cwd)).name or window.cwd,
                    aside=self.agents([window])
                    + f"{look.glyphs.minimize} " * window.minimized
                    + str(workspace),
                    group=label,
                    mark=self.mark(window.focused and session is self.sessions[0], [window]),
                    keywords=f"{window.title} {window.cwd} {label} {session.name} {workspace} "
                    + self.agents([window]),
                )

    def find(self, query: str) -> list[Item[Place]]:
        """Without the headings, each needs its session beside it."""
        labels = {each.name: each.display_name or each.name for each in self.sessions}
        return [
            item if item.group else replace(item, detail=labels[item.value.session])
            for item in ranked(self.items, query)
        ]

    def first_choice(self) -> Place:
        here = self.sessions[0]
        return Place(here.name, 0, next((w.id for w in here.windows if w.focused), ""))

    def rename(self, place: Place) -> None:
        naming.ask_window_name(
            self.frontend, place.session, place.window, *place.names, self.reload
        )


class Workspaces(Switcher):
    HEADING, PLACEHOLDER = "Workspaces", "A name, number or program"

    def places(self) -> Iterator[Item[Place]]:
        here = self.sessions[0]
        for number, name in here.workspace_names.items():
            windows = [window for window in here.windows if window.workspace == number]
            yield Item(
                Place(here.name, number, names=(name, "")),
                f"{number} {name}".rstrip(),
                detail=_titles(windows) or "empty",
                aside=self.agents(windows).rstrip(),
                mark=self.mark(number == here.current_workspace, windows),
            )

    def first_choice(self) -> Place:
        return Place(self.sessions[0].name, self.sessions[0].current_workspace)

    def choose(self, item: Item[Place]) -> None:
        self.frontend.execute(SelectWorkspace(workspace=item.value.workspace))

    def rename(self, place: Place) -> None:
        naming.ask_workspace_name(self.frontend, place.workspace, place.names[0], self.reload)


class Sessions(Switcher):
    """A place without a session stands for a new one, named by the query."""

    HEADING, PLACEHOLDER = "Sessions", "A session, or the name of a new one"
    MORE_KEYS = ("Ctrl+X kill",)

    def __init__(self, frontend: Frontend, sessions: list[SessionOverview]) -> None:
        super().__init__(frontend, sessions)
        self.item_keys["ctrl+x"] = self._ask_to_kill

    def places(self) -> Iterator[Item[Place]]:
        for session in self.sessions:
            is_here, count = session is self.sessions[0], len(session.windows)
            yield Item(
                Place(session.name, names=(session.display_name, session.name)),
                session.display_name or session.name,
                detail="attached" if session.clients > is_here else "",
                aside=self.agents(session.windows) + counted(count, "window"),
                mark=self.mark(is_here, session.windows),
                keywords=f"{session.name} {_titles(session.windows)}",
            )

    def find(self, query: str) -> list[Item[Place]]:
        found, name = ranked(self.items, query), query.strip()
        if name and not any(name in item.value.names for item in self.items):
            mark = ("+", self.state.look.colors.success)
            found.append(Item(Place(""), name, aside="new session", mark=mark))
        return found

    def first_choice(self) -> Place:
        """The one before this, so that Enter alone goes back and forth."""
        return Place(self.sessions[:2][-1].name)

    async def choose(self, item: Item[Place]) -> None:
        link = self.frontend.link
        name = item.value.session or (await link.call(NewSession(session=item.label))).session
        self.frontend.execute(SwitchSession(name=name))

    def rename(self, place: Place) -> None:
        if place.session:
            naming.ask_session_name(self.frontend, place.session, place.names[0], self.reload)

    def _ask_to_kill(self, item: Item[Place]) -> None:
        if not item.value.session:
            return
        frontend = self.frontend
        target = next(each for each in self.sessions if each.name == item.value.session)
        others = [each for each in self.sessions if each is not target]

        async def kill() -> None:
            if not others:
                frontend.execute(KillSession(session=target.name))
                return
            frontend.execute(SwitchSession(name=others[0].name))
            await frontend.link.call(KillSession(session=target.name))
            await self.reload()

        lost = f"Its windows close: {_titles(target.windows)[:200]}."
        frontend.open(
            Confirm(frontend, f"Kill {item.label}?", lost, lambda: frontend.attempt(kill))
        )


def _titles(windows: list[WindowOverview]) -> str:
    return ", ".join(window.name or window.title for window in windows)
