from tuios_py.agents import rules
from tuios_py.agents.detection import judge, processes_of
from tuios_py.agents.manifests import Rules
from tuios_py.commands.envelope import unknown_choice
from tuios_py.commands.verbs.agents import (
    AgentEvent,
    AgentStateSet,
    AgentStatus,
    DetectExplained,
    ExplainAgentDetect,
    ExplainAgentScreen,
    GetAgentState,
    ProcessRow,
    RuleRow,
    ScreenExplained,
    SetAgentState,
)
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.core.agent import Claim
from tuios_py.daemon.core.foreground import library, manifests, may_look
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.wording import printable


@handle.register
def set_agent_state(verb: SetAgentState, window: LiveWindow) -> AgentStateSet:
    agent = window.agent
    applied = agent.claim(verb.state, verb.source, verb.message, verb.harness)
    return AgentStateSet(agent.state, agent.message, agent.source, applied)


@handle.register
def get_agent_state(verb: GetAgentState, window: LiveWindow) -> AgentStatus:
    agent = window.agent
    return AgentStatus(
        window.id, agent.state, agent.message, agent.since, agent.source, agent.harness
    )


@handle.register
def agent_event(verb: AgentEvent, caller: Caller) -> AgentStateSet:
    window = _window_of(verb, caller) if verb.shared else caller.window(verb)
    if window is None:
        return AgentStateSet("none", "", "", applied=False)
    claim = Claim(verb.state, verb.message, verb.kind or "", harness=verb.harness)
    applied = window.watch.take_hook(
        verb.harness, None if verb.state == "none" else claim, verb.conversation, verb.at
    )
    return AgentStateSet(window.agent.state, window.agent.message, window.agent.source, applied)


@handle.register
def explain_agent_detect(verb: ExplainAgentDetect, window: LiveWindow) -> DetectExplained:
    known = manifests()
    agent, pane = window.agent, window.pane
    rows = [
        ProcessRow(
            process.pid,
            printable(process.comm),
            [printable(word) for word in process.argv],
            printable(process.exe),
            {id: _worded(*judge(each.detect, process)) for id, each in known.items()},
        )
        for process in ([] if pane.has_exited else processes_of(pane.foreground_group or pane.pid))
    ]
    return DetectExplained(
        window.id,
        agent.state,
        agent.source,
        agent.detected,
        auto_detected=may_look(window.config.daemon),
        running=bool(pane.running()),
        matched=bool(agent.detected),
        processes=rows,
        claims={source: claim.state for source, claim in agent.claims.items()},
        problems=library.problems,
    )


@handle.register
def explain_agent_screen(verb: ExplainAgentScreen, window: LiveWindow) -> ScreenExplained:
    known = manifests()
    if verb.harness and verb.harness not in known:
        problem, advice = f"No manifest is named {verb.harness!r}.", " ".join(library.problems)
        raise unknown_choice("harness", verb.harness, known, problem, advice or None)
    manifest, screen = known.get(verb.harness or window.agent.detected), window.watch.screen()
    tried = list(rules.trials(manifest, screen.lines, screen.title, verb.lines)) if manifest else []
    table = manifest.screen if manifest else Rules()
    count = verb.lines or max([table.lines, *(rule.lines or 0 for rule in table.rule)])
    won = rules.winner(tried)
    return ScreenExplained(
        window.id,
        manifest.id if manifest else "",
        window.agent.state,
        window.agent.source,
        count,
        rules.tail(screen.lines, count),
        screen.title,
        [RuleRow(t.table, t.number, t.rule.state, t.rule.priority, t.failure) for t in tried],
        matched=won is not None,
        rule=tried.index(won) if won else -1,
        rule_state=won.rule.state if won else "",
        prompt=window.watch.read_now().line,
        problems=library.problems,
    )


def _window_of(verb: AgentEvent, caller: Caller) -> LiveWindow | None:
    """The one that has this conversation, else the one that was last given this prompt."""
    windows = [
        w for each in caller.sessions for w in each.listed() if w.agent.detected == verb.harness
    ]
    for window in windows:
        if verb.conversation and window.watch.foreground.conversation_id == verb.conversation:
            return window
    prompt = "".join(verb.prompt.split())
    shown = (
        w for w in windows if prompt and prompt in "".join("".join(w.watch.screen().lines).split())
    )
    return max(shown, key=lambda window: window.watch.typed_at, default=None)


def _worded(matches: bool, reason: str) -> str:
    return f"{'yes' if matches else 'no'}: {reason}"
