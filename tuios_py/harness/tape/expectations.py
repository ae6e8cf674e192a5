"""The verbs that check styles, snapshots and the terminal's state, until their timeout."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Self

from tuios_py.harness.expectations import TerminalExpectation, expect
from tuios_py.harness.keys import unknown
from tuios_py.harness.modes import NO_MODES
from tuios_py.harness.screen import Region
from tuios_py.harness.snapshots import Mask, expect_snapshot
from tuios_py.harness.styles import COLORS, FLAGS, normalize_style
from tuios_py.harness.tape.options import (
    NOT,
    NTH,
    WITHIN,
    Option,
    Target,
    Text,
    read_options,
    read_region,
    show_region,
    show_timeout,
    switch,
)
from tuios_py.harness.tape.player import Player, TapeCommand, verb
from tuios_py.harness.tape.syntax import Line
from tuios_py.patterns import compile_pattern

__tracebackhide__ = True

MODES = {
    name.title().replace("_", ""): name
    for name in [
        *["application_cursor", "backspace_sends_bs", "newline_mode", "bracketed_paste"],
        *["kitty_flags", "modify_other_keys", "mouse_tracking", "mouse_format"],
        *["focus_reports", "wheel_sends_arrows"],
    ]
}
_CURSOR_OPTIONS = {
    "+Visible": switch("visible"),
    "+Hidden": switch("visible", False),
    "+Shape": Option("shape", lambda line: line.number("the shape", 0, 6)),
    **NOT,
}


@dataclass(frozen=True)
class _Expectation(TapeCommand):
    negated: bool = field(default=False, kw_only=True)
    timeout: float | None = field(default=None, kw_only=True)

    def subject(self) -> Iterable[object]:
        """The words before `+Not` and the timeout."""
        raise NotImplementedError

    def arguments(self) -> Iterable[object]:
        return *self.subject(), "+Not" if self.negated else "", show_timeout(self.timeout)

    def expect(self, player: Player) -> TerminalExpectation:
        return TerminalExpectation(player.terminal, self.timeout, self.negated)


@verb
class ExpectCount(_Expectation):
    target: Target
    count: int

    @classmethod
    def parse(cls, line: Line) -> Self:
        text, count = Target.read_text(line), line.number("the count", 0, 999_999)
        fields = read_options(line, WITHIN | NOT)
        return cls(Target.take(text, fields), count, **fields)

    def subject(self) -> Iterable[object]:
        return self.target.text, self.count, *self.target.options()

    def play(self, player: Player) -> None:
        expectation = expect(self.target.on(player.terminal), self.timeout)
        (expectation.not_ if self.negated else expectation).to_have_count(self.count)


@verb
class ExpectStyle(_Expectation):
    target: Target
    words: tuple[str, ...]

    @classmethod
    def parse(cls, line: Line) -> Self:
        text, words = Target.read_text(line), list[str]()
        while not words or line.peek()[:1] not in ("", "+", "@"):
            words.append(line.word("a style, such as bold or fg:1,"))
            _read_style(words[-1])
        fields = read_options(line, WITHIN | NTH | NOT)
        return cls(Target.take(text, fields), tuple(words), **fields)

    def subject(self) -> Iterable[object]:
        return self.target.text, *self.words, *self.target.options()

    @property
    def style(self) -> dict[str, object]:
        return dict(map(_read_style, self.words))

    def play(self, player: Player) -> None:
        expectation = expect(self.target.on(player.terminal), self.timeout)
        (expectation.not_ if self.negated else expectation).to_have_style(**self.style)


def _read_style(word: str) -> tuple[str, object]:
    name, _, color = word.partition(":")
    if name in COLORS:
        is_index = color.isascii() and color.isdigit() and len(color) <= 3 and int(color) < 256
        value = None if color == "default" else int(color) if is_index else color
        return name, normalize_style({name: value})[name]
    if (flag := word.removeprefix("no-")) not in FLAGS:
        raise ValueError(unknown("style", flag, [*FLAGS, "fg:COLOUR", "bg:COLOUR"]))
    return flag, flag == word


@verb
class ExpectCursor(_Expectation):
    position: tuple[int, int] | None = None
    visible: bool | None = None
    shape: int | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        fields = read_options(line, _CURSOR_OPTIONS)
        if line.peek() or not fields.keys() & {"visible", "shape"}:
            fields["position"] = line.number("the column", 0, 9999), line.number("the row", 0, 9999)
        return cls(**fields | read_options(line, _CURSOR_OPTIONS))

    def subject(self) -> Iterable[object]:
        yield from self.position or ()
        yield {True: "+Visible", False: "+Hidden", None: ""}[self.visible]
        yield "" if self.shape is None else f"+Shape {self.shape}"

    def play(self, player: Player) -> None:
        looks = {"visible": self.visible, "shape": self.shape}
        given = {name: value for name, value in looks.items() if value is not None}
        self.expect(player).to_have_cursor(*self.position or (), **given)


@dataclass(frozen=True)
class _ExpectText(_Expectation):
    text: Text

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(Text.parse(line), **read_options(line, NOT))

    def subject(self) -> Iterable[object]:
        return [self.text]


@verb
class ExpectTitle(_ExpectText):
    def play(self, player: Player) -> None:
        self.expect(player).to_have_title(self.text.compile())


@verb
class ExpectClipboard(_ExpectText):
    def play(self, player: Player) -> None:
        self.expect(player).to_have_clipboard(self.text.compile())


@verb
class ExpectBell(_Expectation):
    count: int | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        has_count = line.peek()[:1] not in ("", "+", "@")
        count = line.number("the count", 0, 999_999) if has_count else None
        return cls(count, **read_options(line, NOT))

    def subject(self) -> Iterable[object]:
        return [] if self.count is None else [self.count]

    def play(self, player: Player) -> None:
        self.expect(player).to_have_bells(self.count)


@verb
class ExpectMode(_Expectation):
    name: str
    value: int

    @classmethod
    def parse(cls, line: Line) -> Self:
        name = line.choice("mode", MODES)
        if isinstance(getattr(NO_MODES, MODES[name]), bool):
            value: int = line.choice("state", ["On", "Off"]) == "On"
        else:
            value = line.number("the value", 0, 9999)
        return cls(name, value, **read_options(line, NOT))

    def subject(self) -> Iterable[object]:
        is_switch = isinstance(self.value, bool)
        return self.name, ("On" if self.value else "Off") if is_switch else self.value

    def play(self, player: Player) -> None:
        self.expect(player).to_have_modes(**{MODES[self.name]: self.value})


@verb
class Snapshot(TapeCommand):
    name: str
    styled: bool = False
    within: Region | None = None
    masks: tuple[str | Region, ...] = ()
    timeout: float | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        name = line.word("a name")
        if name[0] in "/+" or ".." in PurePosixPath(name).parts or not name.isprintable():
            raise ValueError(f"{name[:40]!r} does not name a file inside the golden folder")
        masks: list[str | Region] = []

        def read_mask(line: Line) -> tuple[str | Region, ...]:
            if line.peek().startswith("/"):
                masks.append(compile_pattern(line.short_regex()).pattern)
            elif line.peek().startswith('"'):
                raise ValueError("+Mask takes a /regex/ or a region, not a string")
            else:
                masks.append(read_region(line))
            return tuple(masks)

        known = {"+Styled": switch("styled"), "+Mask": Option("masks", read_mask), **WITHIN}
        return cls(name, **read_options(line, known))

    def arguments(self) -> Iterable[object]:
        yield from (
            self.name,
            "+Styled" if self.styled else "",
            show_region("+Within", self.within),
        )
        for mask in self.masks:
            yield f"+Mask /{mask}/" if isinstance(mask, str) else show_region("+Mask", mask)
        yield show_timeout(self.timeout)

    def play(self, player: Player) -> None:
        if not player.hidden:
            expect_snapshot(
                player.terminal,
                player.golden_dir / f"{self.name}.golden",
                styled=self.styled,
                within=self.within,
                mask=list[Mask](self.masks),
                update=player.update,
                timeout=self.timeout,
            )
