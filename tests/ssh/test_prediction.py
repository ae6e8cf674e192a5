"""Predictive echo through a real link, which is held still to see what the client does alone."""

from tuios_py.e2e.cases._steps import enter
from tuios_py.e2e.relay import Relay


def underlined(client):
    return "".join(
        cell.text for row in client.screen().cells for cell in row if cell.style.underline
    )


def test_typing_shows_marked_then_confirmed_and_a_password_never(machine, laptop):
    with Relay(machine.serve(), delay=0.15) as relay:
        client = laptop.attach(relay.port, "far", "--create")
        client.wait_for_text("│$ ")
        client.type("read")
        client.wait_for(lambda t: "│$ read " in t.text and not underlined(t))
        before = len(client.output)
        client.type(" -sx\x7fp pw: pw")
        client.wait_for(lambda t: "│$ read -sp pw: pw " in t.text and not underlined(t))
        assert b"\x1b[4m" in client.output[before:]

        before = len(client.output)
        enter(client, "; echo got ${#pw}")
        client.wait_for_text("│pw:")
        enter(client, "&&&")  # no letter, since status reports are in base64
        client.wait_for_text("│pw:got 3")
        assert b"&" not in client.output[before:]


def test_a_guess_without_an_echo_is_taken_back(machine, laptop):
    with Relay(machine.serve(), delay=0.05) as relay:
        client = laptop.attach(relay.port, "far", "--create")
        client.wait_for_text("│$ ")
        client.type("a")
        client.wait_for_text("│$ a")
        relay.is_silent, before = True, len(client.output)
        client.type("Z")
        client.wait_for(lambda t: b"Z" in t.output[before:] and "│$ a  " in t.text)
        assert (client.cursor.x, underlined(client)) == (4, "")
