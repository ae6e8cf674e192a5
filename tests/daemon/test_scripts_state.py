"""Variables, channels and metadata, and the clients of a workspace that moves."""

from tuios_py.e2e.cases._steps import leader, start


def test_variables_reach_new_panes_and_never_the_disk(box, wire):
    wire.call("set-environment", name="A", value="everywhere", every_session=True)
    wire.call("set-environment", name="B", value="hunter" + "2")
    wire.call("set-environment", name="LANG", remove=True)
    script = 'echo "$A ${#B} ${LANG-none}"'
    assert wire.call("run", command=["sh", "-c", script])["output"] == "everywhere 7 none\n"
    wire.call("set-metadata", key="ticket", value="1234", on="workspace")
    box.run("kill-server")
    saved = b"".join(each.read_bytes() for each in box.saved.rglob("*") if each.is_file())
    assert (b"1234" in saved, b"hunter2" in saved) == (True, False)


def test_a_waiter_that_hangs_up_takes_neither_signal_nor_lock(connect):
    wire, gone, staying = connect(), connect(), connect()
    wire.call("channel", action="lock", name="turn")
    for each in (gone, staying):
        each.socket.sendall(b'{"verb":"channel","params":{"action":"lock","name":"turn"}}\n')
        wire.call("hello")
    gone.close()
    wire.call("run", command=["true"])  # by then the daemon has seen it go
    wire.call("channel", action="unlock", name="turn")
    assert "result" in staying.read()
    wire.call("channel", action="unlock", name="turn")
    assert "not locked" in wire.ask("channel", action="unlock", name="turn")["error"]["message"]


def test_every_client_keeps_its_workspace_through_a_move(box):
    first = start(box, "new", "main")
    second = start(box, "attach", "main")
    leader(second, "w", "c")

    def shown():
        return sorted(row["workspace"] for row in box.call("list-clients")["clients"])

    box.wait_until(lambda: shown() == [1, 2])
    box.call("move-workspace", workspace=1, number=42)
    assert shown() == [2, 42]
    first.wait_for_text("42")
    second.get_by_text("42").within(0, 23, 80, 1).click()  # a title may hold any digits
    box.wait_until(lambda: shown() == [42, 42])
    leader(second, "l")
    box.wait_until(lambda: shown() == [2, 42])
    box.call("renumber-workspaces")
    assert shown() == [1, 2]
    assert box.call("session-info")["num_workspaces"] == 9
