from tuios_py.e2e.cases._steps import assert_restored, leader

WIDE = {"size": (250, 24)}


def complaint(client):
    assert client.wait_for_exit().code != 0
    assert_restored(client)
    return client.text.splitlines()[-1]


def detach(client):
    leader(client, "d")
    assert client.wait_for_exit().code == 0


def add_config(machine, text):
    machine.config.write_text(machine.config.read_text() + text)


def ssh_processes(machine):
    return [each for each in machine.box.processes() if each.name() == "ssh"]
