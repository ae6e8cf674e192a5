"""Keys that are typed into a link that has gone silent."""

import pytest
from tuios_py.e2e.cases._steps import Recorder
from tuios_py.e2e.relay import Relay


@pytest.mark.parametrize("keys_before_the_cut", [0, 1, 7])
def test_each_arrives_once_and_in_order(box, machine, laptop, keys_before_the_cut):
    text = "build/cache/x\r"
    with Relay(machine.serve(), delay=0.02) as relay:
        client = laptop.attach(relay.port, "far", "--create")
        client.wait_for_text("│$ ")
        pane = Recorder(box, client)
        client.type("rm -r project/")
        relay.is_silent = keys_before_the_cut > 1
        client.type(text[:keys_before_the_cut])
        client.wait_until_read()
        relay.cut()
        client.type(text[keys_before_the_cut:])
        relay.is_silent, relay.is_up = False, True
        pane.expect(f"rm -r project/{text}".encode())
