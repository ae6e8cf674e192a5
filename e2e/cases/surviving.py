"""What a user sees of a crash, a restart and a reboot."""

from tuios_py.e2e.cases._steps import enter, leader, split, start, windows


def a_client_rides_out_a_crash_and_a_restart(box):
    vim = box.require("vim")
    client = start(box)
    enter(client, "KEPT=yes")
    split(client)
    enter(client, f"{vim} -u NONE -i NONE -n -N")
    client.wait_for_text("│~")
    client.type("iunsaved work")
    client.wait_for_text("unsaved work")
    pids = [row["pid"] for row in windows(box)]

    box.crash_daemon()
    client.wait_for(lambda t: "Reconnected" in t.text and "unsaved work" in t.text)
    client.type(" goes on")
    client.wait_for_text("unsaved work goes on")

    box.run("restart-server")
    box.run("send-text", "-w", "0", "echo kept-$KEPT\n")
    client.wait_for(lambda t: "kept-yes" in t.text and "unsaved work goes on" in t.text)
    assert [row["pid"] for row in windows(box)] == pids


def a_closed_window_can_be_brought_back_across_a_restart(box):
    client = start(box)
    split(client)
    enter(client, "echo second-$((6 * 7))")
    client.wait_for_text("second-42")
    leader(client, "x")
    client.wait_for(lambda t: "second-42" not in t.text)
    box.run("restart-server")
    client.wait_for_text("Reconnected")
    leader(client, "u")
    client.wait_for_text("second-42")


def sessions_are_back_after_a_reboot(box):
    client = start(box, "new", "work")
    split(client)
    enter(client, r"cd /usr; printf '\033[31m%s\033[m\n' red-$((6 * 7)); sleep 999")
    client.wait_for_text("red-42")
    box.wait_until(lambda: any(b'"999"' in f.read_bytes() for f in box.saved.glob("*/*.json")))
    # A command can be saved a round before its output.
    box.wait_until_saved("red-42")
    box.cut_power()

    client = box.client()
    client.wait_for_text("This was running: sleep 999")
    y = next(y for y, line in enumerate(client.lines) if "│red-42" in line)
    assert client.cell(client.line(y).index("red-42"), y).style.fg == 1
    assert "work" in client.line(23)
    client.wait_for_regex(r"rerun *│\n.*│\$ ")
    enter(client, "pwd")
    client.wait_for_text("│/usr")
