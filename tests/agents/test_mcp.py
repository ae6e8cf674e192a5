"""`tuios mcp` under the official client, and the daemon's guard behind it."""

import asyncio
import json

from mcp import ClientSession, StdioServerParameters, stdio_client

from tuios_py.commands import reach
from tuios_py.commands.verb import VERBS, Trait
from tuios_py.commands.verbs import declared


def talk(box, pane, flags, calls):
    """The tools that are listed, and the text of each call's result."""
    env = box.env | {"TUIOS_PANE_ID": pane, "TUIOS_SOCKET": str(box.socket)}
    server = StdioServerParameters(command=str(box.tuios), args=["mcp", *flags], env=env)

    async def run():
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            tools = {tool.name: tool for tool in (await session.list_tools()).tools}
            results = await asyncio.gather(*(session.call_tool(f"tuios_{n}", a) for n, a in calls))
            return tools, [result.content[0].text for result in results]

    return asyncio.run(asyncio.wait_for(run(), 60))


def test_each_flag_widens_what_an_agent_may_do(box, open_pane):
    own, other = open_pane("own"), open_pane("other")
    other.type("echo priv''ate\n")
    other.shows("private")
    typing = ("send_text", {"text": "echo ty''ped\n"})
    peeking = ("capture_pane", {"session": "other"})
    calls = [("get_window", {}), typing, peeking, ("search", {"pattern": "private"})]
    tools, (window, typed, peeked, found) = talk(box, own.id, [], calls)
    assert tools["tuios_capture_pane"].input_schema["properties"]["lines"]["minimum"] == 0
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert (json.loads(window)["window_id"], json.loads(found)["hits"]) == (own.id, [])
    assert typed.startswith("forbidden") and peeked.startswith("forbidden")

    waiting = ("wait_for", {"condition": "window-output", "pattern": "typed"})
    calls = [waiting, typing, peeking, ("send_keys", {"keys": "PREFIX d"}), ("kill_server", {})]
    _, (waited, _, *refused) = talk(box, own.id, ["--write"], calls)
    assert json.loads(waited)["matched"]
    assert all(text.startswith("forbidden") for text in refused)

    _, (peeked, typed) = talk(box, "", ["--scope", "all"], [peeking, typing])
    assert "private" in peeked and typed.startswith("forbidden")
    tools, _ = talk(box, "", ["--scope", "all", "--write"], [])
    assert len(tools) == sum(verb.cli is not None for verb in declared())


def test_the_daemon_finds_the_pane_and_never_lifts_the_limit(box, pane, peer):
    def ask(connection, verb, **params):
        reply = json.loads(
            connection.ask(json.dumps({"verb": verb, "params": params}).encode() + b"\n")
        )
        return reply.get("error", {}).get("code")

    inside, outside = peer(), peer()
    ask(inside, "restrict", pid=pane.call("get-window")["pid"])
    ask(outside, "restrict")
    assert (ask(inside, "list-windows"), ask(outside, "list-windows")) == (None, "forbidden")
    assert ask(inside, "restrict", write=True, scope="all") == "forbidden"
    assert ask(inside, "subscribe") == ask(inside, "overview") == "forbidden"


def test_the_commands_within_reach_name_only_sessions_that_are_checked():
    list(declared())
    assert all(Trait.QUERY in VERBS[name].traits for name in reach._READS)
    for name in reach._READS | reach._WRITES:
        named = [each for each in VERBS[name].__struct_fields__ if "session" in each]
        assert named in (["session"], ["session", "to_session"])


def test_windows_are_arranged_only_within_the_session(open_pane, peer):
    own, other, connection = open_pane("own"), open_pane("other"), peer()

    def error(verb, **params):
        line = json.dumps({"verb": verb, "params": params}).encode() + b"\n"
        return json.loads(connection.ask(line)).get("error")

    gone = own.call("new-window")["window_id"]
    own.call("move-window", window=gone, to_session="other")
    error("restrict", window=own.id, write=True)
    assert error("move-window", workspace=2) is None
    assert error("move-window", to_session="other")["code"] == "forbidden"
    assert error("capture-pane", window=gone)
    for verb in ("swap-window", "join-window"):
        assert error(verb, other=other.id, to_session="other")["code"] == "forbidden"
        assert error(verb, other=other.id) and error(verb, other=gone)
    assert error("switch-session", name="other")["hint"]["detail"] == "It needs --scope all."
    connection = peer()
    error("restrict", window=own.id)
    assert "--write and --scope all" in error("pipe-pane")["hint"]["detail"]
