import json
import random

import pytest

from tuios_py.harness.polling import any_readable


@pytest.fixture
def show(box, wire):
    """Prints text in a new session's pane, with nothing after it but a last line."""

    def run(session, text):
        box.run("new", "-d", session)
        box.write(session, f"{text}\nshown\n")
        wire.call("send-text", session=session, text=f"clear; cat {session}; exec cat\n")
        box.wait_until(lambda: "shown\n" in wire.call("capture-pane", session=session)["content"])

    return run


def texts(wire, pattern, **params):
    return [hit["text"] for hit in wire.call("search", pattern=pattern, **params)["hits"]]


def test_a_hit_is_a_whole_line_at_the_row_that_capture_pane_counts(wire, show):
    long = "界" * 37 + " a needle across the edge"
    show("one", "\n".join(["above", long, "below", *map(str, range(500))]))
    (hit,) = wire.call("search", pattern=r"ne+dle \w+", context=1)["hits"]
    assert (hit["session"], hit["text"]) == ("one", long)
    assert hit["text"][hit["start"] : hit["end"]] == "needle across"
    assert (hit["before"], hit["after"]) == (["above"], ["below"])
    row = {"start": hit["line"], "end": hit["line"], "scrollback": True}
    assert wire.call("capture-pane", session="one", **row)["content"].endswith(" a n")


def test_patterns_keep_to_a_line(wire, show):
    show("one", "Alpha.\nbeta alphas")
    assert texts(wire, r"\.\s*beta") == []
    assert texts(wire, "^beta|Alpha.$") == ["beta alphas", "Alpha."]
    assert texts(wire, "alpha.") == ["beta alphas"]
    assert texts(wire, "alpha.", literal=True, ignore_case=True) == ["Alpha."]


def test_the_limit_is_shared_among_panes(wire, show):
    show("many", "\n".join(f"hit {n}" for n in range(2000)))
    show("few", "hit few")
    found = wire.call("search", pattern="^hit", limit=3)
    assert [hit["text"] for hit in found["hits"]] == ["hit few", "hit 1999", "hit 1998"]
    assert (found["truncated"], found["panes"]) == (True, 3)
    assert not wire.call("search", pattern="^hit", limit=2001)["truncated"]
    assert texts(wire, "^hit", session="few", window="0") == ["hit few"]


def test_a_bad_pattern_is_refused(wire):
    for pattern in ["", "(", r"(a)\1", "(?=a)", "x" * 1025, r"(\pL{999}){999}"]:
        error = wire.ask("search", pattern=pattern)["error"]
        assert (error["code"], error["hint"]["param"]) == ("invalid_params", "pattern"), pattern


def test_a_pattern_built_to_backtrack_is_no_trouble(wire, show):
    show("one", "a" * 5000 + "!")
    assert texts(wire, "^(a+)+$") == []


def test_the_daemon_answers_others_during_a_slow_search(connect, wire, show):
    rng = random.Random(0)
    show("one", "\n".join("".join(rng.choices("ab", k=3000)) for _ in range(40)))
    slow = connect()
    # Too many states for a DFA, so RE2 falls back to its slowest way.
    request = {"verb": "search", "params": {"pattern": "a[ab]{900}c"}}
    slow.socket.sendall(json.dumps(request).encode() + b"\n")
    answered = 0
    while not any_readable([slow.socket.fileno()], 0):
        wire.call("hello")
        answered += 1
    assert slow.read()["result"]["hits"] == []
    assert answered > 50


def test_the_command(box, show):
    show("one", "first\nan Error here")
    assert box.run("search", "-i", "-C", "1", "an error").stdout == (
        "one-0--first\none:0:2:an Error here\none-0--shown\n"
    )
    assert json.loads(box.run("search", "Err", "--json").stdout)["hits"][0]["start"] == 3
    assert box.run("search", "absent", code=1).stdout == ""
    assert "missing )" in box.run("search", "(", code=1).stderr
