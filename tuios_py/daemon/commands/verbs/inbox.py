import shlex

from msgspec.structs import asdict

from tuios_py.agents.conversation import Conversation
from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param
from tuios_py.commands.verbs.agents import urgency
from tuios_py.commands.verbs.inbox import (
    AgentList,
    AgentRow,
    AnswerAgent,
    DismissAgent,
    GetConversation,
    Inbox,
    InboxItem,
    ListAgents,
    ListInbox,
    ResumeAgent,
    SavedConversation,
    ScrollToUnread,
)
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.commands import questions
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.keystrokes import keys_of, words_of
from tuios_py.daemon.commands.verbs.panes import pane_to_type_in
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.wording import printable

_LONGEST_ANSWER = 4000  # a terminal that reads lines drops what is past 4,095 bytes


@handle.register
def list_agents(verb: ListAgents, caller: Caller) -> AgentList:
    rows = [_row(*each) for each in _windows(caller, verb.session) if each[1].agent.source]
    return AgentList(sorted(rows, key=lambda row: urgency(row.state, row.unread), reverse=True))


@handle.register
def list_inbox(verb: ListInbox, caller: Caller) -> Inbox:
    items = []
    for session, window in _windows(caller, verb.session):
        if window.agent.is_unread and (asked := questions.question_of(window)):
            row = _row(session, window)
            row.message = asked.text
            items.append(
                InboxItem(
                    **asdict(row),
                    kind=asked.kind,
                    choices=[choice.label for choice in asked.choices],
                    takes_text=asked.takes_text,
                    context=asked.context,
                    token=asked.token,
                )
            )
    return Inbox(sorted(items, key=lambda item: item.agent_state_at))


@handle.register
async def answer_agent(verb: AnswerAgent, caller: Caller) -> None:
    if sum([verb.choice > 0, verb.text is not None, verb.keys != ""]) != 1:
        raise invalid_param("choice", "answer-agent takes exactly one of choice, text and keys.")
    if verb.text and (
        printable(verb.text) != verb.text or len(verb.text.encode()) > _LONGEST_ANSWER
    ):
        raise invalid_param("text", f"An answer is one line of at most {_LONGEST_ANSWER} bytes.")
    for session, window in _windows(caller, verb.session):
        asked = questions.question_of(window) if window.id[:8] == verb.token[:8] else None
        if not asked or asked.token != verb.token:
            continue
        keys, text = verb.keys, verb.text
        if verb.choice > len(asked.choices):
            raise invalid_param("choice", f"That question has {len(asked.choices)} choices.")
        if verb.choice:
            choice = asked.choices[verb.choice - 1]
            keys, text = choice.keys, choice.text or None
        elif text is not None and not asked.takes_text:
            raise invalid_param("text", "That question takes no text. Give a choice, or keys.")
        pressed = keys_of(words_of(keys, raw=False), session.settings.current.keymap.leader)
        pane_to_type_in(session, window)
        await questions.answer(window, asked, pressed, text)
        return
    problem = "That question is no longer on the pane's screen, so nothing was sent."
    raise VerbError(ErrorCode.QUESTION_CHANGED, problem, Hint("list-inbox", detail="Look again."))


@handle.register
def dismiss_agent(verb: DismissAgent, window: LiveWindow) -> None:
    agent = window.agent
    agent.mark_read()
    agent.end(("needs_input",), "bell")


@handle.register
def get_conversation(verb: GetConversation, window: LiveWindow) -> SavedConversation:
    last = _conversation(window)
    return SavedConversation(
        window.id, last.harness, last.id, last.command, last.cwd, last.environment
    )


@handle.register
def resume_agent(verb: ResumeAgent, session: LiveSession, window: LiveWindow) -> None:
    command = shlex.join(_conversation(window).command)
    if window.pane.running() or window.commands.is_running:
        problem = f"That window is running {window.pane.running() or 'a command'}."
        raise TuiosError(problem, f"End that first, or run it elsewhere: {printable(command)}")
    # Typed, so that it has the shell's environment and job control. No saved text is typed.
    pane_to_type_in(session, window).write(b"\x15tuios resume-agent\r")


def _conversation(window: LiveWindow) -> Conversation:
    last = window.watch.foreground.conversation
    if not (last and last.command):
        advice = "It remembers one once an agent with [resume] in its manifest has run there."
        raise TuiosError("That window has no conversation to resume.", advice)
    return last


def _windows(caller: Caller, name: str) -> list[tuple[LiveSession, LiveWindow]]:
    sessions = [caller.sessions.find(name)] if name else caller.sessions
    return [(session, window) for session in sessions for window in session.listed()]


def _row(session: LiveSession, window: LiveWindow) -> AgentRow:
    agent = window.agent
    name = window.model.name or agent.harness or window.title
    where = session.name, session.label, window.id, name, window.label
    said = agent.harness, agent.state, agent.source, agent.message
    return AgentRow(*where, *said, agent.since, agent.is_unread, window.cwd)


@handle.register
def scroll_to_unread(verb: ScrollToUnread, window: LiveWindow, client: Client) -> None:
    feed = client.feed
    if (line := window.unread.line) is None:
        raise TuiosError("That pane has no unread output.")
    feed.view(window.id).scroll_to(window.pane.terminal.screen_line - line)
    feed.view_changed(window.id)
