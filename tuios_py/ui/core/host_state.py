"""Keeps the host's title, folder and cursor colour in step with the focused pane."""

import os

from tuios_py.ui.core.frontend import Frontend


class HostState:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._described: tuple[object, object] = (None, None)
        self._roster: object = None

    def update(self) -> None:
        """Called for every frame, so the title and folder wait for a new scene or config."""
        frontend, state = self._frontend, self._frontend.state
        options, window = state.config.host, frontend.host.window
        # The host's own colour may not show on a theme's background.
        color = state.look.theme.cursor if state.look.theme else None
        chosen = state.focused_status.cursor_color
        if chosen is not None and options.cursor_color and not frontend.overlays:
            color = chosen
        window.set_cursor_color(color)

        if state.roster is not self._roster:
            self._roster = state.roster
            frontend.host.status.show(state.roster)

        scene = state.scene
        if scene is None or (scene is self._described[0] and options is self._described[1]):
            return
        self._described = scene, options
        if frontend.host.abilities.font == "console":  # it has no window
            return
        label, session = state.label(scene.focus or ""), scene.display_name or scene.session
        title, folder = (label.title, label.cwd) if label else (session, "")
        if options.title_format:
            tabs = {tab.number: tab.name for tab in scene.workspaces}
            title = options.title_format.format(
                title=title,
                cwd=folder,
                session=session,
                workspace=scene.workspace,
                workspace_name=tabs.get(scene.workspace) or title,
                host=frontend.link.remote_host or os.uname().nodename,
            )
        window.set_title(title if options.title else "")
        window.set_folder(frontend.link.remote_host, folder if options.folder else "")
