from tuios_py.commands.verbs.agents import AgentStateSet, AgentStatus, GetAgentState, SetAgentState
from tuios_py.daemon.commands.caller import Caller, handle


@handle.register
def set_agent_state(verb: SetAgentState, caller: Caller) -> AgentStateSet:
    agent = caller.window(verb).agent
    applied = agent.claim(verb.state, verb.source, verb.message, verb.harness)
    return AgentStateSet(agent.state, agent.message, agent.source, applied)


@handle.register
def get_agent_state(verb: GetAgentState, caller: Caller) -> AgentStatus:
    window = caller.window(verb)
    agent = window.agent
    return AgentStatus(
        window.id, agent.state, agent.message, agent.since, agent.source, agent.harness
    )
