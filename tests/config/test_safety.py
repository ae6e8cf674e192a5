"""A mistake in config.toml never loosens an option that guards privacy or work."""

import os

import pytest

from tuios_py.config.options import OPTIONS, Config
from tuios_py.config.safety import STRICTEST
from tuios_py.config.schema import to_toml, with_values
from tuios_py.config.settings import load_settings

MISTAKES = {
    "bad syntax before": "[startup]\ntiled = flase\n[{table}]\n{key} = {value}\n",
    "bad syntax after": "[{table}]\n{key} = {value} # why\n[startup\n",
    "lines run together": "[{table}]\nother = 1 {key} = {value}\n",
    "no equals sign": "[{table}]\n{key} {value}\n",
    "a colon": "[{table}]\n{key}: {value}\n",
    "an open inline table": '{table} = {{ colour = "#fff", {key} = {value}\n',
    "a bad value": "[{table}]\n{key} = 7\n",
    "a misspelt key": "[{table}]\n{typo} = {value}\n",
    "a misspelt table": "[{table}x]\n{key} = {value}\n",
    "another table": "[startup]\n{key} = {value}\n",
    "no table": "{key} = {value}\n",
    "an array of tables": "[[{table}]]\n{key} = {value}\n",
    "too large": "#" * 300_000 + "\n[{table}]\n{key} = {value}\n",
}


@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize("path", STRICTEST)
def test_a_mistake_loosens_nothing(load, path, mistake):
    option, value = OPTIONS[path], STRICTEST[path]
    typo = option.key[:2] + option.key[3:]
    text = MISTAKES[mistake].format(
        table=option.table, key=option.key, typo=typo, value=to_toml(value)
    )
    loaded = load(text)
    assert loaded.problems
    assert option.get(loaded.config) == value


@pytest.mark.parametrize("line", ["", "# save_history = false", "save_history = true"])
def test_a_typo_does_not_stop_saving_for_those_who_want_it(load, line):
    assert load(f"[daemon]\n{line}\noops").config == Config()


def test_an_edit_that_tightens_counts_in_spite_of_a_typo(load, told):
    loaded = load("[daemon]\nsave_history = false\noops", previous=load(""))
    assert not loaded.config.daemon.save_history
    assert told(loaded)[1].endswith("using daemon.save_history = false.")


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads anything")
@pytest.mark.parametrize("closed", ["config.toml", "."])
def test_a_file_that_may_not_be_read_could_say_anything(config_file, closed):
    config_file.write_text("")
    (config_file.parent / closed).chmod(0)
    try:
        assert load_settings().config == with_values(Config(), STRICTEST)
    finally:
        (config_file.parent / closed).chmod(0o700)


def test_each_way_of_starting_a_daemon_says_so_and_saves_no_text(box):
    box.write(box.root / "config/tuios/config.toml", "[daemon]\nsave_history = false\noops\n")
    said = "using daemon.save_history = false"
    assert said in box.run("new", "-d", "main").stderr
    box.run("send-text", "echo hush-$((6*7))\n")
    box.run("wait-for", "window-output", "--pattern", "hush-42")
    assert said in box.run("restart-server").stderr
    box.run("kill-server")
    assert "hush" not in box.saved_text()
    assert said in box.run("start-server").stderr
    assert said in box.run("daemon", code=1).stderr
    box.run("kill-server")
    box.client().wait_for_text("save_history = false")
