"""A mark goes only when its pane has been shown."""

from tuios_py.e2e.cases._steps import leader, start


def marks(box):
    sessions = box.call("overview")["sessions"]
    return {w["name"] for session in sessions for w in session["windows"] if w.get("bell")}


def test_going_to_one_bell_leaves_the_other(box):
    box.run("new", "-d", "other")
    client = start(box, "new", "here")
    for number, name in ((1, "one"), (2, "two")):
        ring = ["sh", "-c", rf"printf 'rang-{name}\a'; cat"]
        box.call("new-window", session="other", workspace=number, name=name, command=ring)
        box.wait_until(lambda name=name: name in marks(box))
    box.call("select-workspace", session="other", workspace=1)

    leader(client, "j")
    client.wait_for_text("rang-two")
    assert marks(box) == {"one"}
    leader(client, "j")
    client.wait_for_text("rang-one")
    assert marks(box) == set()
