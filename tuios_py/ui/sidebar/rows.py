"""What the sidebar lists, and which of its lines each row gets."""

import time
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rich.cells import cell_len

from tuios_py.commands.verbs.agents import urgency
from tuios_py.config.sidebar import COLLAPSED
from tuios_py.protocol.roster import RosterSession, RosterWindow, unread
from tuios_py.ui.drawing.state import State
from tuios_py.wording import age

Section = Literal["sessions", "terminals", "agents"]
SECTIONS: tuple[Section, ...] = ("sessions", "terminals", "agents")
NAME_COLUMN = 3
# In a sidebar this narrow, names need all the room.
_WITHOUT_FIGURES = 16
_LEAST_FOR_AGENTS = 8


class Place(NamedTuple):
    """What the cursor or the mouse is on. It names the same thing however the rows move."""

    section: str
    session: str = ""
    window: str = ""
    step: str = ""  # of a control


@dataclass(frozen=True)
class Row:
    place: Place
    name: str
    figure: str = ""
    state: str = "none"
    is_unread: bool = False
    is_current: bool = False
    is_dim: bool = False
    color: int | None = None
    details: tuple[str, ...] = ()
    full_name: str = ""


@dataclass(frozen=True)
class Line:
    """One of a row's, or else a heading or a remark, with controls at its end."""

    section: str
    row: Row | None = None
    text: str = ""
    is_heading: bool = False
    controls: tuple[tuple[str, Place], ...] = ()

    def spans(self, width: int) -> list[tuple[int, str, Place]]:
        """Its controls, each with its column."""
        found, x = [], width
        for text, place in reversed(self.controls):
            x -= cell_len(text) + (width > COLLAPSED)
            found.append((max(x, 0), text, place))
        return found[::-1]


@dataclass
class Pointing:
    cursor: Place | None = None
    hovered: Place | None = None
    scrolled: dict[str, int] = field(default_factory=lambda: dict.fromkeys(SECTIONS, 0))


def sessions_in_order(state: State) -> list[RosterSession]:
    ranks = {name: rank for rank, name in enumerate(state.sidebar.order)}
    return sorted(state.roster, key=lambda session: ranks.get(session.name, len(ranks)))


class Layout:
    """`width` is without the line on the side of the panes."""

    def __init__(self, state: State, pointing: Pointing, width: int, height: int) -> None:
        self._state, self._pointing, self._width = state, pointing, width
        self._here = state.scene.session if state.scene else ""
        self._is_collapsed = width < COLLAPSED
        self._has_figures = width >= _WITHOUT_FIGURES
        options = state.appearance.sidebar
        self.rows: dict[Section, list[Row]] = {"sessions": self._sessions()}
        if options.show_windows:
            self.rows["terminals"] = self._terminals()
        self._agent_count = sum(w.state != "none" for s in state.roster for w in s.windows)
        if options.show_agents and self._agent_count and height >= _LEAST_FOR_AGENTS:
            self.rows["agents"] = self._agents()
        self._headings = {section: self._heading(section) for section in self.rows}
        self.lines = self._arrange(height)

    def stops(self) -> list[Place]:
        """Where the cursor can be, in order."""
        return [
            place
            for section, rows in self.rows.items()
            for place in (
                *(p for _, p in self._headings[section].controls),
                *(r.place for r in rows),
            )
        ]

    def place_at(self, x: int, y: int) -> Place | None:
        if not 0 <= y < len(self.lines):
            return None
        line = self.lines[y]
        spans = line.spans(self._width)
        hits = (place for at, text, place in spans if at - 1 <= x <= at + cell_len(text))
        return line.row.place if line.row else next(hits, None)

    def line_of(self, place: Place | None) -> int | None:
        rows = enumerate(self.lines)
        return next((y for y, line in rows if line.row and line.row.place == place), None)

    # What is listed

    def _sessions(self) -> list[Row]:
        state, rows = self._state, []
        for session in sessions_in_order(state):
            loudest = max(session.windows, key=_loudness, default=None)
            figures = ["restored"] * session.restored
            figures += [str(len(session.windows))] * state.appearance.sidebar.show_counts
            colored = state.appearance.session_colors
            rows.append(
                Row(
                    Place("sessions", session.name),
                    session.label,
                    " ".join(figures) if self._has_figures else "",
                    loudest.state if loudest else "none",
                    bool(loudest and loudest.is_unread),
                    session.name == self._here,
                    color=state.look.session_color(session.name, session.accent)
                    if colored
                    else None,
                    full_name=session.label,
                )
            )
        return rows

    def _terminals(self) -> list[Row]:
        """Those of the session that the mouse or the cursor is on, else of this one."""
        state, pointing = self._state, self._pointing
        on = pointing.hovered or (pointing.cursor if state.sidebar_has_keys else None)
        peeked = on.session if on and on.section == "sessions" and not self._is_collapsed else ""
        current = state.scene.workspace if state.scene else 0
        rows = []
        for session in (each for each in state.roster if each.name == (peeked or self._here)):
            is_here = session.name == self._here
            for window in session.windows:
                workspace = window.workspace_name[:8] or f"w{window.workspace}"
                is_elsewhere = self._has_figures and (window.workspace != current or not is_here)
                row = self._row("terminals", session, window)
                rows.append(replace(row, figure=workspace * is_elsewhere, is_dim=not is_here))
        return rows

    def _agents(self) -> list[Row]:
        choices = self._state.sidebar
        found = [(s, w) for s in self._state.roster for w in s.windows if w.state != "none"]
        if self._is_collapsed:
            found = [(s, w) for s, w in found if s.name != self._here]
            found = [(s, w) for s, w in found if w.is_unread or w.state == "working"]
        elif choices.agents_filter == "session":
            found = [(s, w) for s, w in found if s.name == self._here]
        if choices.agents_sort == "recent":
            found.sort(key=lambda each: -each[1].since)
        else:
            found.sort(key=lambda each: (-urgency(each[1].state, each[1].is_unread), each[1].since))
        return [self._agent(*each) for each in found]

    def _agent(self, session: RosterSession, window: RosterWindow) -> Row:
        figures = [f"{window.progress}%"] * (window.progress is not None)
        figures += [age(time.time() - window.since)] * (window.state != "idle")
        figure = " ".join(figures) if self._has_figures else ""
        room = self._width - NAME_COLUMN - len(figure) - 2
        whole = list(dict.fromkeys(filter(None, [session.label, window.harness, window.title])))
        # What does not fit before the title goes below it.
        cut = next((n for n in range(len(whole)) if cell_len("/".join(whole[n:])) <= room), -1)
        where = self._joined(window.branch, "/".join(whole[:cut]))
        return replace(
            self._row("agents", session, window),
            name="/".join(whole[cut:]),
            figure=figure,
            details=tuple(filter(None, [window.message, where])),
            full_name="/".join(whole),
        )

    def _row(self, section: Section, session: RosterSession, window: RosterWindow) -> Row:
        return Row(
            Place(section, session.name, window.id),
            window.title or "shell",
            state=window.state,
            is_unread=window.is_unread,
            is_current=window.id == self._state.focus,
            color=self._state.look.accent(window.accent),
            full_name=window.title or "shell",
        )

    def _heading(self, section: Section) -> Line:
        if self._is_collapsed:
            return Line(section, text=section[0], is_heading=True)
        choices = self._state.sidebar
        controls = {
            "sessions": {"new_session": "+"},
            "terminals": {"new_window": "+"},
            "agents": {
                "agents_filter": "all" if choices.agents_filter == "all" else "here",
                "agents_sort": "pri" if choices.agents_sort == "priority" else "rec",
            },
        }[section]
        placed = tuple((text, Place(section, step=step)) for step, text in controls.items())
        fits = len(f" {section} {' '.join(controls.values())} ") <= self._width
        return Line(section, text=section, is_heading=True, controls=placed if fits else placed[:1])

    def _joined(self, *parts: str) -> str:
        return f" {self._state.look.glyphs.separator} ".join(filter(None, parts))

    # Where it goes

    def _arrange(self, height: int) -> list[Line]:
        badge = self._badge()
        gaps = len(self.rows) - 1 if height >= 4 * len(self.rows) + 4 else 0
        room = height - 1 - len(badge) - gaps
        need = {section: 1 + max(len(rows), 1) for section, rows in self.rows.items()}
        given = {"sessions": min(need["sessions"], max(3, room // 4))}
        given["agents"] = min(need.get("agents", 0), max(3, room // 3))
        given["terminals"] = max(0, min(need.get("terminals", 0), room - sum(given.values())))
        # What one section leaves unused, the others may have.
        given["sessions"] += max(
            0, min(need["sessions"] - given["sessions"], room - sum(given.values()))
        )
        given["agents"] = room - given["sessions"] - given["terminals"]

        lines, bottom = badge, []
        for section in self.rows:
            part = self._section(section, given[section])
            if section == "agents":
                bottom = part
            else:
                lines += part + [Line("")] * bool(gaps)
        lines += [Line("")] * (height - 1 - len(lines) - len(bottom)) + bottom
        return [*lines[: height - 1], self._foot()]

    def _section(self, section: Section, height: int) -> list[Line]:
        glyphs, rows, room = self._state.look.glyphs, self.rows[section], height - 1
        lines = [self._headings[section]]
        if not rows and section == "agents" and not self._is_collapsed:
            lines.append(Line(section, text=self._joined("none here", f"{self._agent_count} all")))
        # An agent's details get a line each, or one between them, or none.
        briefer = [replace(r, details=(self._joined(*r.details),)[: len(r.details)]) for r in rows]
        for choice in [] if self._is_collapsed else [rows, briefer]:
            if sum(1 + len(row.details) for row in choice) <= room:
                self._pointing.scrolled[section] = 0
                return lines + [Line(section, r, text) for r in choice for text in ("", *r.details)]
        shown = len(rows) if len(rows) <= room else max(room - 1, 1)
        top = self._pointing.scrolled[section]
        places = [row.place for row in rows]
        if self._state.sidebar_has_keys and self._pointing.cursor in places:
            at = places.index(self._pointing.cursor)
            top = max(min(top, at), at - shown + 1)
        top = self._pointing.scrolled[section] = max(0, min(top, len(rows) - shown))
        lines += [Line(section, row) for row in rows[top : top + shown]]
        if hidden := len(rows) - shown:
            more = glyphs.more if self._is_collapsed else f"{glyphs.ellipsis} +{hidden}"
            lines.append(Line(section, text=more))
        return lines[: max(height, 0)]

    def _badge(self) -> list[Line]:
        """How many need somebody, where there is no room to say who."""
        roster = self._state.roster if self._is_collapsed else []
        if not (calling := unread(roster, "errored") + unread(roster, "needs_input")):
            return []
        row = self._agent(*calling[0])
        count = str(len(calling)) if len(calling) < 10 else "+"
        return [
            Line("badge", replace(row, place=row.place._replace(section="badge"), figure=count))
        ]

    def _foot(self) -> Line:
        is_left = self._state.appearance.sidebar.position == "left"
        arrow = self._state.look.glyphs.folds[self._is_collapsed == is_left]
        step = "widen" if self._is_collapsed else "narrow"
        return Line("", controls=((arrow, Place("", step=step)),))


def _loudness(window: RosterWindow) -> float:
    """Unlike in the list of agents, a result that nobody has seen outranks work."""
    is_news = window.state == "done" and window.is_unread
    return urgency("working", False) + 0.5 if is_news else urgency(window.state, False)
