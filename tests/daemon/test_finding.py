import os


def test_programs_are_listed_as_a_shell_would_find_them(box, wire):
    for name in ("a/tool", "a/bad\x1bname", os.fsdecode(b"a/\xff"), "b/tool", "b/data", "here"):
        box.write(name, "").chmod(0o755)
    box.write("a/data", "")
    (box.cwd / "a/folder").mkdir()
    (box.cwd / "a/dangling").symlink_to("nowhere")
    a, b = f"{box.cwd}/a", f"{box.cwd}/b"
    box.run("new", "-d", "odd", env={"PATH": f"{a}::.:/missing:{a}/tool:{b}:{a}"})
    assert wire.call("list-programs", session="odd")["folders"] == {a: ["tool"], b: ["data"]}


def test_the_log_is_read_from_a_whole_line_near_its_end(box, wire):
    with box.socket.with_name("tuios.log").open("ab") as log:
        log.write(b"".join(b"line %d\n" % n for n in range(30_000)) + b"\xff\n")
    *lines, last = wire.call("read-log")["lines"]
    assert 10_000 < len(lines) < 13_000 and last == "\ufffd"
    assert lines == [f"line {n}" for n in range(30_000 - len(lines), 30_000)]


def test_a_preview_leaves_the_session_as_it_was(wire):
    wire.call("new-window", name="away", workspace=4, focus=False)
    before = wire.call("session-info")
    assert [pane["title"] for pane in wire.call("preview", workspace=4)["panes"]] == ["away"]
    assert wire.call("preview", workspace=5)["panes"] == []
    assert wire.call("session-info") == before
