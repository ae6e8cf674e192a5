# Generated from the command table by: TUIOS_UPDATE_DOCS=1 pytest tests/config/test_docs.py
# ruff: noqa
# fmt: off
from os import PathLike
from tuios_py.commands.verb import R, Verb
from typing import Literal
import tuios_py.client.verbs as verbs

class Methods:
    def call(self, verb: Verb[R]) -> R: ...
    def agent_event(self, *, session: str = '', client: str = '', window: str = '', harness: str, state: Literal['none', 'idle', 'working', 'done', 'errored', 'needs_input'], message: str = '', kind: Literal['permission', 'question'] | None = None, conversation: str = '', at: int = 0, shared: bool = False, prompt: str = '') -> verbs.AgentStateSet:
        """Pass on what an agent's hook has said. `tuios agent-hook` sends it.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        harness: The id of the agent's manifest.
        state: none says that the agent is leaving.
        message: Its question, or its last words.
        kind: Of a question.
        conversation: The id to resume it by.
        at: When, in ns. One older than the last is ignored.
        shared: One server runs the hooks of several panes, so the window must be found.
        prompt: For that: how the user's prompt starts.
        """
    def answer_agent(self, token: str, *, session: str = '', client: str = '', window: str = '', choice: int = 0, text: str | None = None, keys: str = '') -> verbs.Ok:
        """Answer an item of the inbox, but only if its pane still shows the same question.

        Give one of choice, text and keys. If the question has changed, or somebody has typed in the
        pane, nothing is sent and the error is question_changed.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        token: From list-inbox. It also tells which window is meant.
        choice: Which of its choices, from 1.
        text: One line to type and enter, where takes_text is true.
        keys: Keys to press, as for send-keys.
        """
    def arrange_windows(self, arrangement: Literal['even-horizontal', 'even-vertical', 'main-horizontal', 'main-vertical', 'tiled'] | None = None, *, session: str = '', client: str = '', main: str = '50%', workspace: int = 0, tiles: dict[str, verbs.Area] = {}) -> verbs.Ok:
        """Tile a workspace's windows in one of five arrangements, which you can then change freely.

        even-horizontal is side by side, and even-vertical one above another. main-horizontal puts the
        first window above the others, and main-vertical to their left. tiled is a grid.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        arrangement: Default: the one after the last.
        main: The first pane's columns or rows, or a percentage.
        workspace: From 1 to 99. Default: the current one.
        tiles: Any arrangement instead: x, y, width and height at any scale, by window id.
        """
    def broadcast(self, *, session: str = '', client: str = '', window: str = '', enabled: bool | None = None, all: bool = False, local: bool = False) -> verbs.Ok:
        """Add a window to those that get the same typing, or take it out.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        enabled: Default: the other way than it is.
        all: Every window in sight instead.
        local: Share typing only within the window's workspace.
        """
    def capture_pane(self, *, session: str = '', client: str = '', window: str = '', source: Literal['visible', 'recent'] = 'visible', styled: bool = False, lines: int = 0, start: int = 0, end: int = 0, scrollback: bool = False, ansi: bool = False, join: bool = False, from_row: int | None = None, to_row: int | None = None) -> verbs.PaneContent:
        """Read what a pane shows. A line that wrapped counts as the rows that it takes.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        source: recent puts the history first.
        styled: Keep colours and links as escapes.
        lines: Only the last N, blank tail dropped.
        start: The first row, from 1. Beats lines.
        end: The last row, inclusive. Beats lines.
        scrollback: The same as source recent.
        ansi: The same as styled.
        join: Give a line that wrapped as one.
        from_row: The first row: 0 is the screen's top, and -1 the one above it.
        to_row: The last row, counted likewise.
        """
    def change_column(self, change: Literal['cycle-width', 'consume', 'expel', 'move-left', 'move-right'], *, session: str = '', client: str = '') -> verbs.Ok:
        """Change the focused column of the scrolling layout.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        change: consume takes the next window in, and expel pushes the focused one out.
        """
    def channel(self, action: Literal['wait', 'signal', 'lock', 'unlock'], name: str) -> verbs.Ok:
        """Wait for a signal from another script or give one, or take turns by a lock.

        A signal wakes all who wait on that name. If nobody does, it is kept for the next to come.

        action: What to do.
        name: Any name that the scripts agree on.
        """
    def clear_history(self, *, session: str = '', client: str = '', window: str = '', screen: bool = False) -> verbs.Ok:
        """Delete a pane's history, from the disk too. The screen stays.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        screen: Drop the rows above the prompt as well.
        """
    def clear_selection(self, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Deselect what is selected in a pane.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def close_window(self, *, undoable: bool = False, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Close a window and hang up on its program. The session ends with its last window.

        undoable: Hang up only after 10 seconds, so that undo-close works.
        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def close_workspace(self, workspace: int | None = None, *, session: str = '', client: str = '', undoable: bool = False) -> verbs.Ok:
        """Close a workspace's windows, take its name away, and go to one that is in use.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        workspace: Default: the current one.
        undoable: Let undo-close bring each window back.
        """
    def copy_keys(self, keys: list[str], *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Press keys in copy mode, with the meaning that they have there by default.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        keys: Each is a key, or text.
        """
    def copy_mode(self, *, session: str = '', client: str = '', window: str = '', row: int | None = None, column: int = 0, alternate: bool = False, match: str = '') -> verbs.Ok:
        """Go to a window of any session and enter copy mode, at the cursor or at a given place.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        row: As search or list-commands gives it.
        column: The column in that row.
        alternate: The row is one of a full-screen program.
        match: Stand on this text there, as if it had been searched for.
        """
    def copy_output(self, *, session: str = '', client: str = '', window: str = '', row: int | None = None) -> verbs.Ok:
        """Copy the output of the last command or, in a view that is scrolled back, of the one there.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        row: As search or list-commands gives it.
        """
    def copy_selection(self, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Copy what is selected in a pane.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def decide_project_tape(self, *, session: str = '', client: str = '', sha256: str, decision: Literal['once', 'trust', 'never']) -> verbs.Ok:
        """Act on the last review. What runs is the text that it returned.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        sha256: From the review.
        decision: Run it; trust and run it; or deny its path.
        """
    def delete_buffer(self, name: str = '', *, all: bool = False) -> verbs.Ok:
        """Forget a recent copy.

        name: As list-buffers gives it. Default: the newest.
        all: Every one.
        """
    def delete_saved(self, kind: Literal['tape', 'layout'], name: str) -> verbs.Ok:
        """Delete a saved tape or layout template.

        kind: Which folder.
        name: As list-saved gives it.
        """
    def describe_sessions(self, *, fresh: bool = False, option: list[str] = []) -> verbs.SessionStates:
        """Describe every session, workspace and window, as they are at one moment.

        Each has a serial number, which it keeps wherever it moves and which no other of its kind
        gets, until the programs end with the daemon or the machine.

        fresh: Look up programs and folders now, which takes longer.
        option: An option whose value is wanted.
        """
    def detach_client(self, *, session: str = '', client: str = '', all_other: bool = False) -> verbs.Ok:
        """Detach a client. Its session goes on.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        all_other: Detach every other client of its session instead.
        """
    def dismiss_agent(self, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Take a window out of the inbox, until its state or its question changes.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def drag_window(self, x: int, y: int, *, session: str = '', client: str = '', window: str = '', grip_x: int = 0, grip_y: int = 0, drop: bool = True) -> verbs.Ok:
        """Drag a window to a cell. A floating one moves or snaps, and a tile swaps places.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        x: A column or row of the desk, from 0.
        y: A column or row of the desk, from 0.
        grip_x: How far from its left edge it is held.
        grip_y: How far from its top edge it is held.
        drop: Let go of it there.
        """
    def edit_history(self, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Open a copy of a pane's history in $EDITOR, at the line in view.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def explain_agent_detect(self, *, session: str = '', client: str = '', window: str = '') -> verbs.DetectExplained:
        """Show a window's foreground processes, and why each manifest matches them or not.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def explain_agent_screen(self, *, session: str = '', client: str = '', window: str = '', harness: str = '', lines: int = 0) -> verbs.ScreenExplained:
        """Show the lines that an agent's rules read, and what makes each rule fail.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        harness: Try this manifest. Default: the detected agent's.
        lines: Read this many. Default: as the rules say.
        """
    def float_window(self, *, session: str = '', client: str = '', window: str = '', floating: bool | None = None) -> verbs.Ok:
        """Float a window above the tiles, or put it back in its place among them.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        floating: Default: the other way than it is.
        """
    def focus_alert(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Go to the agent that has waited longest for input, or else to the latest bell.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def focus_window(self, window: str = '', *, session: str = '', client: str = '', relative: Literal['next', 'prev', 'last'] | None = None, direction: Literal['left', 'right', 'up', 'down'] | None = None, number: int = 0) -> verbs.Focus:
        """Go to a window, given in one of four ways.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title.
        relative: Round the workspace, or back to the last one.
        direction: The neighbour on this side.
        number: Its place in the workspace, from 1.
        """
    def get_agent_state(self, *, session: str = '', client: str = '', window: str = '') -> verbs.AgentStatus:
        """Read the state of the agent in a window.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def get_context(self, *, session: str = '', client: str = '', window: str = '', placeholder: list[str] = [], programs: bool = False) -> verbs.Context:
        """Get what a binding depends on: the values of placeholders, and what has the keys.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        placeholder: One that is wanted.
        programs: Look for the programs in the foreground.
        """
    def get_conversation(self, *, session: str = '', client: str = '', window: str = '') -> verbs.SavedConversation:
        """Read how the last agent's conversation in a window would be resumed.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def get_option(self, key: str, *, session: str = '', client: str = '') -> verbs.OptionValue:
        """Read an option as it stands in a session.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        key: As table.key. A bare key is one of appearance.
        """
    def get_window(self, window: str = '', *, session: str = '', client: str = '') -> verbs.WindowDetails:
        """Show a window's place, process and cursor.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def grow_window(self, edge: Literal['left', 'right', 'up', 'down'], cells: int | None = None, *, session: str = '', client: str = '', shrink: bool = False) -> verbs.Ok:
        """Enlarge the focused window at one edge or, if that is stuck, at the opposite one.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        edge: The edge to move.
        cells: Default: 4 columns or 2 rows.
        shrink: Make it smaller instead.
        """
    def held_input(self, decision: Literal['send', 'discard'], *, session: str = '', client: str = '') -> verbs.Ok:
        """Decide on the input that a client has held back since its link dropped.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        decision: What to do with it.
        """
    def hello(self, *, client: str = '', version: str = '', protocol: int = 1) -> verbs.Greeting:
        """Ask for the daemon's version, and check that it speaks the caller's protocol.

        client: The caller's name.
        version: The caller's version.
        protocol: The protocol that it speaks.
        """
    def hold_size(self, *, session: str = '', client: str = '', release: bool = False) -> verbs.Ok:
        """Keep every size as it is when a client is used, until it lets go or types.

        A client asks for this during a click or a drag, so that nothing moves under the pointer.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        release: Let go instead.
        """
    def join_window(self, other: str, side: Literal['left', 'right', 'up', 'down'] = 'right', *, session: str = '', client: str = '', window: str = '', size: str | None = None, full: bool = False, to_session: str = '', follow: bool = False) -> verbs.Ok:
        """Move a window into one side of another's tile, on any workspace.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        other: The window that makes room: an id, index, name or title.
        side: Where the window goes.
        size: Its pane's columns or rows, or a percentage. Default: half.
        full: Along that side of the whole workspace instead.
        to_session: The other window's session, if that is another.
        follow: Give it the focus, and go there.
        """
    def kill_server(self, *, force: bool = False) -> verbs.Stopping:
        """Save every session, end its programs and stop the daemon.

        It refuses if a session cannot be saved.

        force: Stop even then, and lose what is not saved.
        """
    def kill_session(self, session: str) -> verbs.Ok:
        """End a session and every program in it, and delete what was saved of it.

        session: Its name.
        """
    def list_agents(self, *, session: str = '') -> verbs.AgentList:
        """List the windows that have an agent state, the most urgent first.

        session: Only this session's. Default: all.
        """
    def list_buffers(self) -> verbs.BufferList:
        """List the recent copies, the newest first.
        """
    def list_clients(self, *, session: str = '') -> verbs.ClientList:
        """List the attached clients. A star marks the one used last in each session.

        session: Only this session's. Default: all.
        """
    def list_commands(self, *, session: str = '', client: str = '', window: str = '', output: int = 0) -> verbs.ShellCommands:
        """List the last 500 commands in a pane's history, the newest first.

        The shell must mark them with OSC 133.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        output: How many rows of each one's output to add.
        """
    def list_dock_components(self, *, session: str = '', client: str = '') -> verbs.ComponentList:
        """List the cells that the dock can have, and where each is.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def list_environment(self, *, session: str = '', client: str = '', every_session: bool = False, inherited: bool = False) -> verbs.Variables:
        """List the variables that set-environment has set or removed.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        every_session: Those for every session instead.
        inherited: Also those that it was started with.
        """
    def list_folders(self, *, session: str = '', client: str = '', window: str = '', parent: str = '') -> verbs.FolderList:
        """List the folders in a folder, among its first 20,000 entries.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        parent: From the window's folder, or from ~/.
        """
    def list_inbox(self, *, session: str = '') -> verbs.Inbox:
        """List all that waits for input or has finished unseen, oldest first.

        Each item has its question as message, its choices, and the token that answer-agent needs.

        session: Only this session's. Default: all.
        """
    def list_options(self, prefix: str = '', *, session: str = '', client: str = '', section: str = '') -> verbs.OptionList:
        """List the options, with their defaults and what this session has in their place.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        section: Only those of this table.
        prefix: Only those whose path starts so.
        """
    def list_programs(self, *, session: str = '', client: str = '') -> verbs.ProgramList:
        """List the programs on a session's PATH by folder, without those that another one hides.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def list_saved(self, *, kind: Literal['tape', 'layout'], name: str = '') -> verbs.SavedList:
        """List the saved tapes or layout templates.

        kind: Which folder.
        name: Only the one that saving under this name would replace.
        """
    def list_sessions(self) -> verbs.SessionList:
        """List the sessions, oldest first.
        """
    def list_themes(self, theme: str = '', *, session: str = '', client: str = '', filter: str = '') -> verbs.ThemeList:
        """List up to 100 themes, or give the colours of one.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        theme: The theme whose colours are wanted.
        filter: Only those whose id holds this.
        """
    def list_verbs(self, only: str = '') -> verbs.VerbList:
        """Describe the verbs, the envelope and the error codes.

        only: Only this verb.
        """
    def list_windows(self, *, session: str = '', client: str = '') -> verbs.WindowList:
        """List a session's windows, oldest first.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def list_workspaces(self, *, session: str = '', client: str = '') -> verbs.WorkspaceList:
        """List a session's workspaces.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def load_layout(self, name: str, *, session: str = '', client: str = '') -> verbs.LayoutDone:
        """Arrange the current workspace by a layout template, opening the windows that it lacks.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: A saved one.
        """
    def move_divider(self, direction: Literal['left', 'right', 'up', 'down'], cells: int = 1, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Move the border after a window or, at the edge of the desk, the one before it.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        direction: Which way.
        cells: How far.
        """
    def move_edges(self, *, session: str = '', client: str = '', window: str = '', left: int | None = None, right: int | None = None, top: int | None = None, bottom: int | None = None) -> verbs.Ok:
        """Put a window's borders on these columns and rows, as dragging them does.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        left: A column or row of the desk, from 0.
        right: A column or row of the desk, from 0.
        top: A column or row of the desk, from 0.
        bottom: A column or row of the desk, from 0.
        """
    def move_window(self, workspace: int | None = None, *, session: str = '', client: str = '', window: str = '', to_session: str = '', follow: bool = False) -> verbs.WindowMoved:
        """Move a window to another workspace, or to another session.

        Its program goes on, and commands that it runs, or that name its id, still find it.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        workspace: From 1 to 99. Default: the other session's current one.
        to_session: The session to move it to.
        follow: Go there too.
        """
    def move_workspace(self, number: int, *, session: str = '', client: str = '', workspace: int = 0, to_session: str = '', swap: bool = False, follow: bool = True) -> verbs.Ok:
        """Give a workspace another number, with its windows, layout and name.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        number: From 1 to 99.
        workspace: From 1 to 99. Default: the current one.
        to_session: Move it to this session.
        swap: If that number is in use, let the two change places.
        follow: Whoever shows it goes along, within a session.
        """
    def new_session(self, session: str = '', command: list[str] = [], *, origin: verbs.Origin | None = None, switch: bool = False, cwd: str | PathLike[str] = '', width: int = 0, height: int = 0, keep: Literal['never', 'failed', 'always'] | None = None) -> verbs.SessionCreated:
        """Start a session with a shell in it, or with a command.

        session: Default: the first free session-N.
        origin: Its folder and environment. Default: the daemon's.
        switch: Show it in the client that asks, or the one used last.
        cwd: Its folder. Default: the origin's.
        width: The columns of its pane, until it is shown.
        height: The rows of that pane.
        keep: When the window stays after its program has ended.
        command: A program and its arguments, run without a shell.
        """
    def new_window(self, name: str = '', command: list[str] = [], *, session: str = '', client: str = '', workspace: int = 0, cwd: str | PathLike[str] = '', focus: bool = True, stay: bool = False, hold: bool = False, floating: bool = False, keep: Literal['never', 'failed', 'always'] | None = None, env: list[str] = []) -> verbs.WindowCreated:
        """Open a window with a shell, or with a command. It closes when that ends.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: What to call it, whatever title its program sets.
        workspace: From 1 to 99. Default: the current one.
        cwd: Default: that of the focused window.
        focus: Go to the new window.
        stay: Leave a shell in it when the command ends.
        hold: Keep the window if its command fails, or ends before anything was typed in it.
        floating: Open it above the tiles.
        keep: When the window stays after its program has ended.
        env: A further variable, as NAME=VALUE.
        command: A program and its arguments, run without a shell.
        """
    def new_workspace(self, command: list[str] = [], *, session: str = '', client: str = '', name: str = '', cwd: str | PathLike[str] = '') -> verbs.WorkspaceSelected:
        """Go to the first workspace that is not in use, and open a window there.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: What to call the workspace.
        cwd: Default: that of the focused window.
        command: A program and its arguments, run without a shell.
        """
    def open_link(self, target: str, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Open a URL on a client's machine, or a file in $EDITOR in a new window.

        Only http, https, file and mailto URLs open. A path is taken from the window's folder.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        target: A URL, or PATH[:LINE[:COLUMN]].
        """
    def open_overlay(self, overlay: Literal['prompt', 'palette', 'help', 'launcher', 'settings', 'themes', 'log', 'inbox', 'windows', 'workspaces', 'sessions', 'search', 'shell-commands', 'copies', 'numbers', 'layouts', 'save-layout', 'tapes', 'record-tape', 'review-tape', 'rename-window', 'rename-workspace', 'rename-session', 'window-accent', 'session-accent', 'close-window', 'close-workspace', 'quit', 'kill-session'], text: str = '', *, session: str = '', client: str = '', window: str = '', workspace: int = 0) -> verbs.Ok:
        """Open a picker, a dialog or a question in a client.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        overlay: Which.
        text: For prompt or settings: what is typed already.
        workspace: For rename-workspace. Default: this one.
        """
    def overview(self) -> verbs.Everything:
        """List every window of every session. An attached caller's comes first, then by last use.
        """
    def pan_columns(self, direction: Literal['left', 'right'], cells: int = 16, *, session: str = '', client: str = '') -> verbs.Ok:
        """Look further along the scrolling layout. The focus moves on once it is half out of view.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        direction: Where to look.
        cells: How far, in cells.
        """
    def paste_buffer(self, name: str = '', *, session: str = '', client: str = '', window: str = '', confirmed: bool = False) -> verbs.Ok:
        """Paste a recent copy. It asks first if a program put it there and it could run.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        name: As list-buffers gives it. Default: the newest.
        confirmed: Paste what this client was last asked about.
        """
    def paste_clipboard(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Paste the clipboard of a client's machine or, if that cannot be read, the last copy.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def pause_tape(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Pause the tape that is playing, or let it go on.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def pin_window(self, *, session: str = '', client: str = '', window: str = '', pinned: bool | None = None) -> verbs.Ok:
        """Float a window above the other floating ones, and keep it there through a hide or a zoom.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        pinned: Default: the other way than it is.
        """
    def pipe_pane(self, command: list[str] = [], *, session: str = '', client: str = '', window: str = '', file: str | PathLike[str] = '', toggle: bool = False) -> verbs.Ok:
        """Send all that a pane prints from now on to a file or a command. With neither, stop.

        It is sent as the program wrote it, escape sequences included. A pane has one pipe at a time.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        file: The file to append to.
        toggle: If the pane has a pipe already, only stop that.
        command: A program and its arguments, run without a shell.
        """
    def play_tape(self, name: str = '', *, session: str = '', client: str = '', text: str = '', folder: str = '', mode: Literal['wait', 'background', 'on-attach'] = 'wait') -> verbs.TapePlayed:
        """Play an automation tape. The first command that fails ends it.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        text: The tape.
        name: What messages call it. Without text, the saved tape to play.
        folder: Where its relative paths start.
        mode: Answer when it has ended; or at once, and start it now or when a client comes.
        """
    def popup(self, command: list[str] = [], *, session: str = '', client: str = '', window: str = '', width: str = '80%', height: str = '60%', x: int | None = None, y: int | None = None, border: bool = True, name: str = '', cwd: str | PathLike[str] = '', workspace: int = 0, hold: bool = False, keep: Literal['never', 'failed', 'always'] | None = None, env: list[str] = [], stdin: str | PathLike[str] = '', wait: bool = False, capture_stdout: bool = False, timeout: int = 0, ticket: str = '', rejoin: bool = False) -> verbs.PopupResult:
        """Run a command, or a shell, over a client's windows. The popup closes when that ends.

        It has the focus, and resizes nothing. What is piped to `tuios popup` is the command's input.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        command: A program and its arguments, run without a shell.
        width: In cells, border included, or as a share such as 80%.
        height: In cells, border included, or as a share such as 80%.
        x: Its left column. Default: centred.
        y: Its top row. Default: centred.
        border: Give it a border.
        name: What to call it.
        cwd: Default: that of the focused window.
        workspace: Default: the current one.
        hold: Keep the window if its command fails, or ends before anything was typed in it.
        keep: When the window stays after its program has ended.
        env: A further variable, as NAME=VALUE.
        stdin: A file or named pipe for its input.
        wait: Wait for its end, and give its status.
        capture_stdout: Wait, and give its standard output too.
        timeout: In milliseconds. 0 waits for ever.
        ticket: Any unique text, by which to rejoin the wait.
        rejoin: Start nothing: wait for the popup with this ticket.
        """
    def preselect(self, direction: Literal['left', 'right', 'up', 'down'], *, session: str = '', client: str = '') -> verbs.Ok:
        """Choose where the next window opens. The same side again takes the choice back.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        direction: The side of the focused window.
        """
    def preview(self, *, session: str = '', client: str = '', window: str = '', workspace: int = 0) -> verbs.Picture:
        """Get the screens of a workspace, back to front, or of one window, packed as in frames.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        workspace: From 1 to 99. Default: the current one.
        """
    def raise_window(self, *, session: str = '', client: str = '', window: str = '', zoomed: bool = False) -> verbs.Ok:
        """Give a window the focus of its own workspace, without going there.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        zoomed: Have it fill the workspace. Else a zoom ends.
        """
    def read_log(self) -> verbs.LogTail:
        """Read the last 128 KiB of the daemon's log.
        """
    def record_tape(self, name: str, *, session: str = '', client: str = '') -> verbs.Ok:
        """Start recording what the session's clients do.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: What to save it as. It must be new.
        """
    def refresh_dock(self, name: str = '', *, session: str = '', client: str = '') -> verbs.Ok:
        """Have the session's clients run a cell's command again, and show it if that fails.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: As in [dock.custom.NAME]. Default: all of them.
        """
    def reload_config(self, *, session: str = '', client: str = '', quiet: bool = False) -> verbs.Ok:
        """Read config.toml again, in a session and its clients.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        quiet: Only in the session, and without a notice.
        """
    def renumber_workspaces(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Number the workspaces that have windows from 1, without gaps.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def resize(self, width: int, height: int, *, session: str = '', client: str = '', window: str = '') -> verbs.WindowResized:
        """Bring a window as near to a size as its layout allows.

        While no client is attached, the session grows to make room, and a lone tile takes the
        session with it.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        width: In cells, border included.
        height: In cells, border included.
        """
    def resize_session(self, width: int = 0, height: int = 0, *, session: str = '', client: str = '') -> verbs.Ok:
        """Set the size of a session that has no client, as that of a pane which fills it.

        With or without a size, panes that are out of sight are resized now rather than when they show.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        width: Without borders.
        height: Without borders.
        """
    def respawn_window(self, command: list[str] = [], *, session: str = '', client: str = '', window: str = '', kill: bool = False, cwd: str | PathLike[str] = '', env: list[str] = []) -> verbs.Ok:
        """Start a window's program again, or another one, below the text that is there.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        kill: Hang up on the program if it is still running.
        cwd: Default: where the command started, or the shell was.
        env: A further variable, as NAME=VALUE.
        command: A program and its arguments, run without a shell.
        """
    def restart_server(self, *, python: str = '') -> verbs.Restarted:
        """Hand every session over to a new daemon. Once that has worked, all connections end.

        python: The interpreter to run it with. Default: the daemon's.
        """
    def restore_window(self, number: int = 0, *, session: str = '', client: str = '', window: str = '', all: bool = False) -> verbs.Ok:
        """Bring back a minimised window: by default the newest on the current workspace.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        number: Its number in the dock.
        window: An id, index, id prefix, name or title.
        all: Every one on the workspace.
        """
    def restrict(self, *, write: bool = False, scope: Literal['own', 'all'] = 'own', pid: int = 0, window: str = '') -> verbs.Ok:
        """Limit the rest of this connection, for good. `tuios mcp` sends it before each command.

        write: Allow more than reading.
        scope: The caller's session, or all.
        pid: A process, by which the caller's pane is found.
        window: That pane's id, if the process is in none.
        """
    def resume_agent(self, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Resume the last agent's conversation in a window, in its folder and with its flags.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def resurrect_session(self, session: str, *, origin: verbs.Origin | None = None) -> verbs.Ok:
        """Bring a saved session back, unless it is running.

        session: Its name.
        origin: Its environment. Default: the daemon's.
        """
    def review_project_tape(self, *, session: str = '', client: str = '') -> verbs.TapeReview:
        """Read the .tuios.tape in the focused window's folder. Nothing is run.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def run(self, command: list[str], *, session: str = '', client: str = '', name: str = '', cwd: str | PathLike[str] = '', timeout: int = 0, keep: bool = False, ticket: str = '', rejoin: bool = False) -> verbs.RunResult:
        """Run a command in a new pane, and give its output and status when it ends: `tuios run`.

        The status is 128 plus the signal if one ended it, 124 after a timeout, and 125 in place
        of 0 if the output is truncated.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        command: A program and its arguments, run without a shell.
        name: What to call the window.
        cwd: Default: that of the focused window.
        timeout: In milliseconds. 0 waits for ever.
        keep: Leave the window open, even after a timeout.
        ticket: Any unique text, by which to rejoin this run.
        rejoin: Start nothing: wait for the run with this ticket, as after a restart.
        """
    def run_command(self, command: str, args: list[str] = [], *, session: str = '', client: str = '') -> verbs.CommandResult:
        """Run one command of the tape language.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        command: Its name, such as NewWindow.
        args: Its arguments, unquoted.
        """
    def save_layout(self, name: str, *, session: str = '', client: str = '') -> verbs.LayoutDone:
        """Save the current workspace as a layout template.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: What to save it as.
        """
    def scroll(self, direction: Literal['up', 'down'] | None = None, lines: int = 0, *, session: str = '', client: str = '', window: str = '', to: float | None = None) -> verbs.Ok:
        """Scroll a client's view of a pane's history.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        direction: Which way.
        lines: Default: appearance.scroll_lines.
        to: A place instead: from 0, the live screen, to 1, the start of the history.
        """
    def scroll_to_prompt(self, relative: Literal['next', 'prev'], *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Scroll to another of the shell's prompts. The shell must mark them with OSC 133.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        relative: Which one.
        """
    def scroll_to_unread(self, *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Scroll a pane to where the output starts that came while you were away.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        """
    def search(self, pattern: str, *, session: str = '', window: str = '', literal: bool = False, ignore_case: bool = False, limit: int = 1000, context: int = 0) -> verbs.Hits:
        """Find a pattern in the screen and history of every pane.

        A line that wrapped is searched whole. Each pane's newest hit comes first. The command exits
        with 1 if nothing matches.

        pattern: An RE2 regular expression.
        session: Only this session. Default: all of them.
        window: Only this window of the session.
        literal: Take the pattern as plain text.
        ignore_case: Match either case.
        limit: The most hits, shared among the panes.
        context: Lines to add before and after a hit.
        """
    def select_workspace(self, workspace: int | None = None, *, session: str = '', client: str = '', relative: Literal['next', 'prev', 'last'] | None = None, open: bool = False) -> verbs.WorkspaceSelected:
        """Show another workspace.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        workspace: From 1 to 99.
        relative: Round those in use, or back to the last one.
        open: Open a shell there if it has no window.
        """
    def send_keys(self, keys: str, *, session: str = '', client: str = '', window: str = '', literal: bool = False, raw: bool = False) -> verbs.Ok:
        """Press keys, given as words between spaces or commas.

        A word is a key (enter, tab, esc, space, up, pageup, f5, ctrl+c, alt+x), PREFIX for the
        leader, or else text. With a client attached, the keys pass through its bindings, unless a
        window is named, or a binding sent them, and there is no PREFIX.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        keys: The keys.
        literal: Send them as text, straight to the pane.
        raw: Take each character as a key.
        """
    def send_mouse(self, x: int, y: int, *, session: str = '', client: str = '', window: str = '', action: Literal['click', 'press', 'move', 'release'] = 'click', button: Literal['left', 'middle', 'right', 'wheel-up', 'wheel-down'] = 'left') -> verbs.Ok:
        """Use the mouse in a pane. A program that asked for it gets it; else a client selects text.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        x: The pane's column, from 0.
        y: The pane's row, from 0.
        action: What to do.
        button: With which.
        """
    def send_text(self, text: str, *, session: str = '', client: str = '', window: str = '', paste: bool = False) -> verbs.Ok:
        """Type text into a pane, exactly as given.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        text: End it with a newline to run it.
        paste: As a paste, which the program may ask to have marked.
        """
    def session_info(self, *, session: str = '', client: str = '') -> verbs.SessionDetails:
        """Describe a session.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def set_agent_state(self, state: Literal['none', 'idle', 'working', 'done', 'errored', 'needs_input'], *, session: str = '', client: str = '', window: str = '', message: str = '', source: Literal['report', 'osc', 'screen', 'stall'] = 'report', harness: str = '') -> verbs.AgentStateSet:
        """Say what the agent in a window is doing. Its title and the dock show that.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        state: none clears it.
        message: Shown in the alert.
        source: Who says so. report beats osc, then come screen and stall.
        harness: The name of the agent's program.
        """
    def set_buffer(self, text: str, *, name: str = '', copy_to: str = '') -> verbs.Ok:
        """Add a text to the recent copies.

        text: The text.
        name: One with a name is not pushed out by newer copies.
        copy_to: A client whose clipboard is to get it too.
        """
    def set_environment(self, name: str, value: str | None = None, *, session: str = '', client: str = '', remove: bool = False, every_session: bool = False) -> verbs.Ok:
        """Set a variable for a session's new panes. It is never written to the disk.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: The variable.
        value: Without one, an earlier set-environment is taken back.
        remove: Have new panes start without it.
        every_session: For every session that does not set its own.
        """
    def set_layout(self, *, session: str = '', client: str = '', tiling: bool | None = None, toggle: bool = False, mode: Literal['bsp', 'master-stack', 'scrolling'] | None = None, next: bool = False, equalize: bool = False, rotate: bool = False) -> verbs.Layout:
        """Change how the current workspace is laid out.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        tiling: Tile the windows, or let them float.
        toggle: Change from one of those to the other.
        mode: Tile them in this way.
        next: Tile them in the next way.
        equalize: Give the tiles equal shares.
        rotate: Turn the focused window's split.
        """
    def set_metadata(self, key: str, value: str | None = None, *, session: str = '', client: str = '', window: str = '', on: Literal['window', 'workspace', 'session', 'daemon'] = 'window') -> verbs.Ok:
        """Keep a value with a window, its workspace, its session or the daemon.

        describe-sessions gives it back. It is saved with the session; the daemon's lasts as long as
        the programs do.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        key: What to keep it under.
        value: Without one, the key goes.
        on: What to keep it with.
        """
    def set_mode(self, mode: Literal['terminal', 'window'], *, session: str = '', client: str = '') -> verbs.Ok:
        """Send a client's keys to the pane, or to the window manager.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        mode: Which.
        """
    def set_option(self, key: str, value: str = '', *, session: str = '', client: str = '') -> verbs.OptionSet:
        """Set an option for one session and its clients. config.toml stays as it is.

        A key such as bind.alt+x, or bind.copy.Y, binds that key to a command.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        key: As table.key. A bare key is one of appearance.
        value: Text, even for a number or a switch.
        """
    def set_session_accent(self, accent: str = '', *, session: str = '', client: str = '') -> verbs.SessionAccentSet:
        """Choose the colour of a session's label.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        accent: An ANSI colour's name or #rrggbb. Empty takes it away.
        """
    def set_session_name(self, name: str = '', *, session: str = '', client: str = '') -> verbs.SessionNameSet:
        """Rename a session. It also goes on answering to the name that it was made with.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: Empty goes back to that name.
        """
    def set_window(self, *, session: str = '', client: str = '', window: str = '', name: str | None = None, accent: str | None = None, minimized: bool | None = None, keep: Literal['never', 'failed', 'always'] | None = None) -> verbs.WindowSet:
        """Rename, colour, minimise or restore a window.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        name: Empty goes back to the program's title.
        accent: An ANSI colour's name or #rrggbb, for its title. Empty takes it away.
        minimized: Put it in the dock, or bring it back.
        keep: When the window stays after its program has ended.
        """
    def set_workspace_name(self, workspace: int, name: str = '', *, session: str = '', client: str = '', temporary: bool = False) -> verbs.WorkspaceNameSet:
        """Name a workspace.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        workspace: From 1 to 99.
        name: Empty takes the name away.
        temporary: When its last window goes, so does the name, and clients go elsewhere.
        """
    def set_workspace_order(self, order: list[int], *, session: str = '', client: str = '') -> verbs.WorkspaceOrderSet:
        """Choose the order in which workspaces are listed. Their numbers stay.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        order: Those left out follow.
        """
    def shell(self, command: list[str], *, session: str = '', client: str = '', window: str = '', cwd: str | PathLike[str] = '', env: list[str] = []) -> verbs.Ok:
        """Run a program unseen, in a window's folder and the session's environment, and wait for it.

        If it fails, so does this, with its status and the last line of its standard error.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        command: A program and its arguments, run without a shell.
        cwd: Default: that of the focused window.
        env: A further variable, as NAME=VALUE.
        """
    def show_buffer(self, name: str = '') -> verbs.BufferText:
        """Print a recent copy.

        name: As list-buffers gives it. Default: the newest.
        """
    def show_hints(self, *, session: str = '', client: str = '', window: str = '', open: bool = False) -> verbs.Ok:
        """Label every URL, path and hash in sight. Typing a label copies its text.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        open: A label opens it instead, as open-link does.
        """
    def show_keys(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Start or stop showing a client's keys as they are typed.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def show_message(self, text: str, *, session: str = '', client: str = '', level: Literal['info', 'warning', 'error'] = 'info') -> verbs.Ok:
        """Show a notice in the session's clients, or in the one that is named.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        text: It is cut after 400 characters.
        level: How it is shown.
        """
    def sidebar(self, step: Literal['toggle', 'focus', 'exit', 'cursor_down', 'cursor_up', 'first', 'last', 'expand', 'collapse', 'section', 'activate', 'jump', 'reorder_down', 'reorder_up', 'new_session', 'new_window', 'rename', 'accent', 'menu', 'kill', 'end', 'agents_filter', 'agents_sort', 'narrow', 'widen', 'palette', 'help'] = 'toggle', *, session: str = '', client: str = '', number: int = 0) -> verbs.Ok:
        """Show or hide a client's sidebar, give it the keys, or do what one of its keys does.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        step: What to do.
        number: For jump: which session, from 1.
        """
    def snap_window(self, place: Literal['left', 'right', 'top-left', 'top-right', 'bottom-left', 'bottom-right', 'fullscreen', 'none'], *, session: str = '', client: str = '', window: str = '') -> verbs.Ok:
        """Fit a floating window to a half or a corner of the desk, or any window to all of it.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        place: none puts it back.
        """
    def split_window(self, direction: Literal['horizontal', 'vertical', 'auto'], command: list[str] = [], *, session: str = '', client: str = '', window: str = '', name: str = '', cwd: str | PathLike[str] = '', size: str | None = None, before: bool = False, full: bool = False, focus: bool = True, keep: Literal['never', 'failed', 'always'] | None = None, env: list[str] = []) -> verbs.WindowSplit:
        """Open a window in one half of a tile, or on an empty workspace.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        direction: horizontal opens it below, vertical beside, and auto halves the longer side.
        name: What to call the new window.
        cwd: Default: that of the window split.
        size: The new pane's columns or rows, or a percentage. Default: half.
        before: Open it above, or to the left.
        full: Split the whole workspace instead of one tile.
        focus: Go to the new window.
        keep: When the window stays after its program has ended.
        env: A further variable, as NAME=VALUE.
        command: A program and its arguments, run without a shell.
        """
    def stop_tape(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Stop the tape that is playing, or else save the recording.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def swap_window(self, other: str = '', *, session: str = '', client: str = '', window: str = '', to_session: str = '', direction: Literal['left', 'right', 'up', 'down'] | None = None, relative: Literal['next', 'prev'] | None = None) -> verbs.Ok:
        """Let a window change places with another, on any workspace.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        other: An id, index, id prefix, name or title.
        to_session: The other window's session, if that is another.
        direction: Its neighbour on this side.
        relative: The one after or before it, in reading order.
        """
    def switch_session(self, name: str = '', *, session: str = '', client: str = '', relative: Literal['next', 'prev', 'last'] | None = None, create: bool = False, cwd: str | PathLike[str] = '', window: str = '') -> verbs.SessionSwitched:
        """Have a client show another session, bringing that back if it is only saved.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: The session to show.
        relative: Round the sessions, or back to the last one.
        create: Start it if there is none of that name.
        cwd: Where to start it.
        window: The window to go to there.
        """
    def toggle_floating(self, *, session: str = '', client: str = '', shown: bool | None = None) -> verbs.Ok:
        """Hide or show the workspace's floating windows. If it has none, open a floating shell.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        shown: Default: the other way than it is.
        """
    def toggle_lock(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Turn `keybindings.lock` on or off in a session. Locked, panes get all but the leader.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def toggle_scratch(self, command: list[str] = [], *, session: str = '', client: str = '', name: str = 'scratch', shown: bool | None = None, width: str = '', height: str = '', cwd: str | PathLike[str] = '') -> verbs.Ok:
        """Show or hide a scratch terminal: a popup that keeps running, and comes to any workspace.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        name: Which of the session's.
        shown: Default: the other way than it is.
        width: In cells, border included, or as a share such as 80%.
        height: In cells, border included, or as a share such as 80%.
        cwd: Default: that of the focused window.
        command: A program and its arguments, run without a shell.
        """
    def undo_close(self, *, session: str = '', client: str = '') -> verbs.Ok:
        """Bring back the window that was last closed by a key, or with --undoable.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        """
    def unset_option(self, key: str, *, session: str = '', client: str = '') -> verbs.Ok:
        """Let a session follow config.toml again, where set-option or a flag had set an option.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        key: As table.key. A bare key is one of appearance.
        """
    def wait_for(self, condition: Literal['window-output', 'window-idle', 'window-exit', 'command-end', 'agent-state', 'session-exists'], *, session: str = '', client: str = '', window: str = '', pattern: str = '', source: Literal['visible', 'recent'] = 'recent', idle: int = 500, until: str = '', timeout: int = 30000) -> verbs.WaitResult:
        """Wait until a condition holds.

        window-output: the pane's text, old or new, matches the pattern.

        window-idle: the pane has printed nothing for a while.

        window-exit: the window's program has ended, or the window is closed.

        command-end: the shell has finished a command. `tuios wait-for` exits with its status. The
        shell must mark its commands; see `tuios shell-integration --help`.

        agent-state: the window's agent, or that of any window if none is named, is in a given state.

        session-exists: the session exists.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        condition: What to wait for.
        pattern: For window-output, in RE2 syntax.
        source: For window-output: recent includes the history.
        idle: For window-idle, in milliseconds.
        until: For agent-state: states, between commas.
        timeout: In milliseconds. 0 waits for ever.
        """
    def zoom_window(self, *, session: str = '', client: str = '', window: str = '', zoomed: bool | None = None) -> verbs.Ok:
        """Focus a window and fill the workspace with it, or put it back.

        session: Default: the most recently active.
        client: An id or terminal from list-clients. Default: the one used last.
        window: An id, index, id prefix, name or title. Default: the focused one.
        zoomed: Default: the other way than it is.
        """
