from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param, unknown_choice
from tuios_py.commands.verbs.options import (
    GetOption,
    ListOptions,
    ListThemes,
    OptionList,
    OptionRow,
    OptionSet,
    OptionValue,
    Palette,
    ReloadConfig,
    SetOption,
    ThemeList,
    ToggleLock,
    UnsetOption,
)
from tuios_py.config.bind import is_binding, read_one_binding
from tuios_py.config.colors import MARK_CONTRAST, contrast, to_hex
from tuios_py.config.options import OPTIONS
from tuios_py.config.paths import themes_folder
from tuios_py.config.schema import Option, Value, to_toml
from tuios_py.config.settings import (
    LOCK,
    NO_THEME,
    SHELL,
    THEME,
    find_option,
    parse_value,
    require_shell,
)
from tuios_py.config.themes import PALETTE_FIELDS, Theme, find_theme, scan_themes
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.core.session import LiveSession
from tuios_py.errors import TuiosError, nearest
from tuios_py.protocol.frames import ConfigReloaded, SessionOptions

_THEMES_LISTED = 100
_SECTIONS = sorted({option.table for option in OPTIONS.values()})


@handle.register
def list_options(verb: ListOptions, caller: Caller) -> OptionList:
    if verb.section not in ("", *_SECTIONS):
        problem = f"There is no section {verb.section[:80]!r}."
        raise unknown_choice("section", verb.section, _SECTIONS, problem)
    session = _session_if_any(verb, caller)
    rows = [
        _row(option, session)
        for option in OPTIONS.values()
        if verb.section in ("", option.table)
        and option.path.startswith((verb.prefix, f"appearance.{verb.prefix}"))
    ]
    return OptionList(rows, _SECTIONS, len(rows))


@handle.register
def set_option(verb: SetOption, session: LiveSession) -> OptionSet:
    if is_binding(verb.key):
        read_one_binding(verb.key, verb.value)
        _override(session, verb.key, verb.value)
        return OptionSet(verb.key, verb.value, True)
    option = _find(verb.key)
    if option.path == THEME and verb.value.lower() not in ("", NO_THEME):
        _find_theme(verb.value, scan_themes()[0], "value")
    try:
        value = parse_value(option.path, verb.value)
        if option.path == SHELL and value:
            require_shell(str(value), session.environment.search_path())
    except TuiosError as error:
        raise invalid_param("value", str(error), accepted=list(option.choices) or None) from None
    _override(session, option.path, verb.value)
    reason = _why_not_live(option)
    return OptionSet(option.path, _as_text(value), not reason, reason, option.no_effect)


@handle.register
def toggle_lock(verb: ToggleLock, session: LiveSession) -> None:
    _override(session, LOCK, to_toml(not session.settings.current.keymap.is_locked))


@handle.register
def unset_option(verb: UnsetOption, session: LiveSession) -> None:
    path = verb.key if is_binding(verb.key) else _find(verb.key).path
    session.options.pop(path, None)
    session.settings.overrides.pop(path, None)
    _put_in_force(session)


@handle.register
def reload_config(verb: ReloadConfig, session: LiveSession) -> None:
    session.settings.reload()
    if not verb.quiet:
        session.tell(ConfigReloaded())


@handle.register
def get_option(verb: GetOption, session: LiveSession) -> OptionValue:
    option = _find(verb.key)
    session.settings.refresh()
    value, default = _value_in(option, session), _as_text(option.default)
    return OptionValue(option.path, value, _source(option, session), default, option.kind)


@handle.register
def list_themes(verb: ListThemes, caller: Caller) -> ThemeList:
    session = _session_if_any(verb, caller)
    themes, problems = scan_themes()
    matched = [theme.id for theme in themes if verb.filter.lower() in theme.id.lower()]
    active = session.settings.current.theme if session else None
    return ThemeList(
        total=len(themes),
        matched=len(matched),
        session=session.name if session else "",
        active=active.id if active else "",
        active_source=_source(OPTIONS[THEME], session) if session else "default",
        themes_dir=str(themes_folder()),
        themes=[] if verb.theme else matched[:_THEMES_LISTED],
        truncated=not verb.theme and len(matched) > _THEMES_LISTED,
        problems=[str(problem) for problem in problems],
        palette=_palette(_find_theme(verb.theme, themes, "theme")) if verb.theme else None,
    )


def _override(session: LiveSession, path: str, value: str) -> None:
    session.options[path] = session.settings.overrides[path] = value
    _put_in_force(session)


def _put_in_force(session: LiveSession) -> None:
    session.settings.reload()
    session.tell(SessionOptions(session.options))
    session.settle()


def _session_if_any(verb: ListOptions | ListThemes, caller: Caller) -> LiveSession | None:
    if not verb.session and not len(caller.sessions):
        return None
    session = caller.session(verb)
    session.settings.refresh()
    return session


def _find(key: str) -> Option:
    try:
        return find_option(key)
    except TuiosError:
        guess = nearest(key, OPTIONS) or nearest(f"appearance.{key}", OPTIONS)
        hint = Hint("list-options", "tuios list-options", "key", did_you_mean=guess)
        raise VerbError(ErrorCode.OPTION_NOT_FOUND, f"There is no option {key!r}.", hint) from None


def _find_theme(id: str, themes: list[Theme], param: str) -> Theme:
    if theme := find_theme(id, themes):
        return theme
    guess = nearest(id, (theme.id for theme in themes))
    hint = Hint("list-themes", "tuios list-themes", param, did_you_mean=guess)
    raise VerbError(ErrorCode.OPTION_NOT_FOUND, f"There is no theme {id[:80]!r}.", hint)


def _as_text(value: Value) -> str:
    return value if isinstance(value, str) else to_toml(value)


def _value_in(option: Option, session: LiveSession) -> str:
    text = _as_text(option.get(session.config))
    return "(hidden)" if text and option.is_file_only and option.key in ("url", "token") else text


def _source(option: Option, session: LiveSession) -> str:
    if option.path in session.settings.overrides:
        return "session"
    return "default" if option.get(session.config) == option.default else "config"


def _why_not_live(option: Option) -> str:
    if option.no_effect:
        return f"It has no effect: {option.no_effect}."
    if option.table == "startup" or option.path == "daemon.log_level":
        return "It is read only at the start. Set it in config.toml."
    return ""


def _row(option: Option, session: LiveSession | None) -> OptionRow:
    low, high = option.range or (None, None)
    differs = session and _source(option, session) != "default"
    return OptionRow(
        path=option.path,
        type=option.kind,
        section=option.table,
        description=option.help,
        default=_as_text(option.default),
        accepted=list(option.choices) or None,
        min=low,
        max=high,
        deprecated=option.no_effect,
        session_value=_value_in(option, session) if session and differs else None,
    )


def _palette(theme: Theme) -> Palette:
    colors = dict(zip(PALETTE_FIELDS, theme.palette, strict=True))
    return Palette(
        id=theme.id,
        display_name=theme.display_name,
        dark=theme.is_dark,
        bg=to_hex(theme.background),
        fg=to_hex(theme.foreground),
        cursor=to_hex(theme.cursor),
        swatches={name: to_hex(color) for name, color in colors.items()},
        illegible=[n for n, c in colors.items() if contrast(c, theme.background) < MARK_CONTRAST],
    )
