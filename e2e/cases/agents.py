"""The sidebar, the inbox and the dock's count, and what the host is told of agents."""

from tuios_py.e2e.cases._frames import wait_for_frames
from tuios_py.e2e.cases._steps import capture, configure, enter, leader, start, wait_until_gone


def _click(client, x, y, button=0):
    client.send(f"\x1b[<{button};{x + 1};{y + 1}M\x1b[<{button};{x + 1};{y + 1}m")


def _drag(client, start, end):
    (x, y), (to_x, to_y) = ((column + 1, row + 1) for column, row in (start, end))
    client.send(f"\x1b[<0;{x};{y}M\x1b[<32;{to_x};{to_y}M\x1b[<0;{to_x};{to_y}m")


def _sidebar(client, width=27):
    return [" ".join(client.line(y)[1:width].split()) for y in range(client.size[1] - 1)]


def _wait_for_rows(client, *rows):
    """In this order, with nothing between."""
    client.wait_for(lambda t: "\n".join(rows) in "\n".join(_sidebar(t)))


def _ask(box, session, question):
    box.call("new-session", session=session)
    box.call("send-text", session=session, text=f"read -{question} x; echo got-$x\n")
    box.call("wait-for", session=session, condition="agent-state", until="needs_input")


def the_sidebar_lists_agents_by_urgency_and_fits_the_screen(box):
    folder = box.write("repo/.git/HEAD", "ref: refs/heads/fix\n").parents[1]
    client = start(box, "new", "here", size=(100, 30))
    box.call("new-session", session="away")
    for name, state in (("quiet", "done"), ("busy", "working"), ("asks", "needs_input")):
        box.call("new-window", session="away", name=name, cwd=str(folder), command=["sh"])
        box.call("set-agent-state", session="away", window=name, state=state, message=f"[{state}]")
    client.wait_for_text("▲1")
    leader(client, "b")
    wait_for_frames(client, (28, 0, 72, 29))
    _wait_for_rows(client, "sessions +", "· here 1", "▲ away 4")
    _wait_for_rows(client, "▲ away/asks <1m", "[needs_input]", "fix", "● away/busy <1m")
    assert "▲1" not in client.line(29)

    _click(client, *client.find("away/quiet"))
    client.wait_for(lambda t: " away " in t.line(29) and "■ quiet" in t.text[100:])
    box.wait_until(lambda: len(box.call("list-inbox")["items"]) == 1)
    _drag(client, (4, 2), (4, 1))
    _wait_for_rows(client, "▲ away 4", "· here 1")
    _drag(client, (27, 9), (35, 9))
    client.wait_for(lambda t: t.line(9)[35] == "│" and t.line(0)[36] == "╭")

    leader(client, "d")
    client.wait_for_exit()
    client = box.client("attach", "here", size=(100, 30))
    wait_for_frames(client, (36, 0, 64, 29))
    client.resize(70, 30)
    wait_for_frames(client, (16, 0, 54, 29))
    client.resize(50, 30)
    wait_for_frames(client, (3, 0, 47, 29))
    client.wait_for(lambda t: t.line(0).startswith("1▲│"))
    client.send("\x1b[<35;2;3M")
    client.wait_for(lambda t: t.line(2).startswith(" ▲│ away "))
    _click(client, 0, 0)
    client.wait_for_text("▲ asks")


def the_sidebar_takes_keys_and_gives_them_back(box):
    config = '[appearance.sidebar]\nposition = "right"\n[keybindings.sidebar]\nrename = ["R"]\n'
    configure(box, config)
    client = start(box, "new", "one", size=(100, 24))
    box.call("new-session", session="two")
    box.call("set-window", session="two", name="peeked")
    leader(client, "e")
    client.type("zj")
    client.wait_for_text("peeked")
    wait_for_frames(client, (0, 0, 72, 23))
    client.type("Rsecond\r")
    client.wait_for_regex(r"· second +1")
    client.type("K\r")
    client.wait_for(lambda t: "SIDEBAR" in t.line(23) and "▎· second" in t.line(1))
    client.type("jx")
    client.wait_for_text("Kill session")
    client.type("\r")
    client.wait_for_text("Kill one?")
    client.type("y")
    wait_until_gone(client, "· one")
    client.type("secho ba''ck\r")
    client.wait_for_text("│back")
    wait_for_frames(client, (0, 0, 100, 23))


def the_inbox_answers_in_place_goes_there_and_dismisses(box):
    client = start(box, "new", "here")
    _ask(box, "first", "p 'Deploy? [y/N] '")
    _ask(box, "second", "sp 'Password: '")
    _ask(box, "third", "p 'Purge? [y/N] '")
    _ask(box, "fourth", "p 'Later? [y/N] '")
    client.wait_for_text("▲4")
    _click(client, *client.find("▲4"))
    client.wait_for_regex(r"(?s)first/bash +Deploy.*second/.*1  Yes.*\$ read")
    client.type("X")
    box.wait_until(lambda: "got-n" in capture(box, session="first"))
    client.wait_for_text("Inbox 1/3")
    client.type("rhunter2")
    client.wait_for_text("*******")
    assert "hunter2" not in client.text
    client.type("\r")
    box.wait_until(lambda: "got-hunter2" in capture(box, session="second"))
    client.wait_for_text("Inbox 1/2")

    client.type("ry")
    client.wait_for_text("Reply to third")
    box.call("send-text", session="third", text="n\nread -p 'Purge all? [y/N] ' x\n")
    box.wait_until(lambda: "\nPurge all?" in capture(box, session="third"))
    client.type("\r")
    client.wait_for_text("nothing was sent")
    assert capture(box, session="third").rstrip().endswith("Purge all? [y/N]")
    client.press("Esc")
    wait_until_gone(client, "Reply to")
    client.wait_for_regex(r"▲ third/bash +Purge all")
    client.type("gd")
    client.wait_for_text("Inbox 1/1")
    client.type("\r")
    client.wait_for(lambda t: "Inbox" not in t.text and " here " not in t.line(23))
    client.wait_for(lambda t: "▲1" in t.line(23))


def coming_back_marks_where_unread_output_starts(box):
    def marked(terminal):
        plain = terminal.cell(0, 0).style.bg
        return [
            terminal.line(y)[1:4] for y in range(1, 22) if terminal.cell(0, y).style.bg != plain
        ]

    def print_while_away(count):
        box.call("select-workspace", workspace=2)
        box.write("text", "".join(f"n{number:02}\n" for number in range(count)))
        (box.cwd / "go").write_text("\n")
        box.call("wait-for", condition="window-output", window="0", pattern=f"n{count - 1:02}")
        box.call("select-workspace", workspace=1)

    client = start(box)
    enter(client, "mkfifo go; echo ol''d; while cat go >/dev/null; do cat text; done")
    client.wait_for_text("old")
    print_while_away(3)
    client.wait_for(lambda t: marked(t) == ["n00"])
    client.type("\r")
    client.wait_for(lambda t: marked(t) == [])
    print_while_away(60)
    client.wait_for_text("↑ new")
    _click(client, *client.find("↑ new"))
    client.wait_for(lambda t: marked(t) == ["n00"] and t.line(1).startswith("│n00"))


def a_host_that_answers_the_query_is_told_of_our_panes(box):
    client = start(box, "new", "here")
    client.send("\x1b]7501;?\x1b\\")
    _ask(box, "away", "sp 'Password: '")
    window = box.call("get-agent-state", session="away")["window_id"][:8]
    report = f"\x1b]7501;state=blocked:id=tuios/{window}:kind=auth:".encode()
    box.wait_until(lambda: report in client.output)
    assert "7501" not in capture(box, session="here")
    leader(client, "d")
    client.wait_for_exit()
    assert b"\x1b]7501;state=clear:id=tuios\x1b\\" in client.output
