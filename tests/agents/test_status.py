"""OSC 7501: reading reports, and what they do in a pane."""

from base64 import b64encode

import pytest

from tuios_py.agents.status import Record, Records, parse


def text(data):
    return b64encode(data).decode()


REPORTS = {
    "state=done": Record("done"),
    "state=idle:state=error:colour=red:broken:app=a b": Record("error"),
    "state=blocked:kind=auth:progress=7:app=x": Record("blocked", "", "auth", 7, "x"),
    "state=done:kind=auth:progress=7": Record("done"),
    "state=working:progress=101": Record("working"),
    "state=idle:id=a/b:title=aGk:msg=55WM": Record("idle", "a/b", title="hi", message="界"),
    f"state=idle:msg={text(b'x' * 2048)}": Record("idle", message="x" * 2048),
}
VOID = [
    *["", "app=x", "state=busy", "state=idle:msg=a", f"state=idle:app={'a' * 33}"],
    *(f"state=idle:id={id}" for id in ["", "a//b", "a b", "a" * 33, "a/" * 8 + "a"]),
    f"state=idle:id={'/'.join(['a' * 32] * 4)}",
    *(f"state=idle:msg={text(data)}" for data in [b"\xff", b"a\x1bb", b"\xc2\x9b", b"x" * 2049]),
    f"state=idle:title={text(b'x' * 193)}",
    f"state=idle:pad={'x' * 4096}",
]


def test_reports_are_read_or_void():
    assert {report: parse(report) for report in REPORTS} == REPORTS
    assert [report for report in VOID if parse(report)] == []


def test_what_we_write_is_never_void():
    record = parse(
        Record("idle", app="a b" * 20, title="界" * 99, message="a\x1b\n" * 2000).pairs()
    )
    assert (record.title, record.app[:3], record.message[:3]) == ("界" * 64, "a-b", "a a")


def test_records_nest_inherit_and_are_bounded():
    records = Records()
    for report in ["state=idle:app=make", "state=blocked:id=a/b", "state=error:id=ab"]:
        records.take(parse(report))
    assert (records.most_urgent().id, records.app_of(records.most_urgent())) == ("a/b", "make")
    records.take(parse("state=clear:id=a"))
    assert list(records.by_id) == ["", "ab"]
    for number in range(255):
        records.take(Record("idle", str(number)))
    assert (len(records.by_id), next(iter(records.by_id))) == (256, "ab")
    records.take(parse("state=clear"))
    assert records.most_urgent() is None


@pytest.mark.parametrize("marks", ["on", "off"])
def test_a_prompt_ends_work_and_typing_ends_a_result(pane, marks):
    if marks == "off":
        pane.type("exec sh\n")
    script = "tuios status blocked --app deploy -m Ship?; read x; tuios status done --id a"
    pane.type(f"sh -c '{script}'\n")
    pane.reach("needs_input", "program")
    assert pane.status("message", "harness_id")[1:] == ("Ship?", "deploy")
    pane.type("\n")
    pane.reach("done", "program")
    pane.type("x")
    assert pane.status() == ("none",)


def test_a_report_beats_the_screen_until_a_reset(pane):
    pane.start(screen=pane.working)
    pane.emit("\x1b]7501;?\a\x1b[c\x1b]7501;state=error\a\x1b]9;4;1\a")
    pane.reach("errored", "program")
    assert pane.typed().startswith("\x1b]7501;?\a\x1b[?")
    pane.emit(f"\x1bc{pane.working}")
    pane.reach("working", "screen")


def test_the_command_checks_what_it_is_given(box):
    printed = box.run("status", "needs_input", "--kind", "auth", "--stdout").stdout
    assert printed == "\x1b]7501;state=blocked:kind=auth\x1b\\"
    assert "cannot be an id" in box.run("status", "idle", "--id", "a:b", code=1).stderr
    assert "--stdout" in box.run("status", "--clear", code=1).stderr
