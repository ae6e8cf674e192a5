"""Installing hooks, and undoing that."""

import json
import subprocess

import pytest

from tuios_py.agents.integrations import INTEGRATIONS, backup_of
from tuios_py.errors import TuiosError

THEIRS = '{"model":"é","hooks":{"Stop":[{"hooks":[{"type":"command","command":"say"}]}]}}'


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for folder in (".claude", ".codex", ".gemini", ".config/opencode"):
        (tmp_path / folder).mkdir(parents=True)
    return tmp_path


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((name, None) for name in INTEGRATIONS),
        *(
            ("claude-code", text)
            for text in [
                "",
                "{}",
                '{"a":"\\ud83d"}',
                '{"hooks":{"Stop":[]}}',
                f"\ufeff{THEIRS}\r\n",
            ]
        ),
        *(("aider", text) for text in ["model: x", "# mine\r\nnotifications: true\r\n"]),
    ],
)
def test_uninstalling_gives_the_same_bytes_back(home, name, text):
    each = INTEGRATIONS[name]
    if text is not None:
        each.file.write_bytes(text.encode())
    before, status = files(home), each.status()
    each.install("/old/tuios").apply()
    each.install("/a b/tuios").apply()
    assert (each.status(), each.install("/a b/tuios")) == ("installed", None)
    assert "/old/" not in each.file.read_text()
    each.uninstall().apply()
    assert (files(home), each.status(), each.uninstall()) == (before, status, None)
    assert status == "not installed" or (name, text, status) == ("aider", None, "not found")


def test_later_edits_a_link_and_a_mode_are_kept(home):
    each, real = INTEGRATIONS["claude-code"], home / "dotfile"
    real.write_text(THEIRS)
    real.chmod(0o640)
    each.file.symlink_to(real)
    each.install("tuios").apply()
    assert backup_of(each.file).read_text() == THEIRS
    real.write_text(json.dumps(json.loads(real.read_text()) | {"theme": "dark"}))
    each.uninstall().apply()
    assert json.loads(real.read_text()) == json.loads(THEIRS) | {"theme": "dark"}
    assert (each.file.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("gemini-cli", "{\n// mine\n}", "no comments"),
        ("codex", '{"hooks":{"Stop":{}}}', "a list for each event"),
        ("aider", "notifications-command: say", "sets notifications already"),
        ("aider", '"notifications": false', "sets notifications already"),
        ("aider", "# mine\n---\n  model: x", "not indented"),
        ("codex", '{"deny":[1],"deny":[]}', "'deny' twice"),
        ("codex", '{"limit":1e999}', "too large"),
    ],
)
def test_a_file_that_cannot_be_kept_whole_is_refused(name, text, complaint):
    INTEGRATIONS[name].file.write_text(text)
    with pytest.raises(TuiosError, match=complaint):
        INTEGRATIONS[name].install("tuios")


@pytest.mark.parametrize("is_reinstalled", [False, True])
def test_an_edited_plugin_is_kept_as_the_backup(is_reinstalled):
    each = INTEGRATIONS["opencode"]
    each.install("tuios").apply()
    each.file.write_text(edited := each.file.read_text() + "// mine\n")
    if is_reinstalled:
        each.install("tuios").apply()
    each.uninstall().apply()
    assert (each.file.exists(), backup_of(each.file).read_text()) == (False, edited)


def test_all_means_the_agents_that_are_there_and_goes_past_a_refused_file(box):
    settings = box.write(box.home / ".claude/settings.json", "{}")
    box.write(box.home / ".gemini/settings.json", "{\n// mine\n}")
    refused = box.run("integration", "install", "--all", code=1, env={"PATH": ""})
    assert "no comments" in refused.stderr and "agent-hook" in settings.read_text()
    assert not (box.home / ".aider.conf.yml").exists()
    box.run("integration", "uninstall", "--all")
    assert settings.read_text() == "{}"


def test_the_command_shows_its_change_and_the_hook_reaches_the_pane(box, pane):
    assert "Run claude-code once" in box.run("integration", "install", "claude", code=1).stderr
    settings = box.write(box.home / ".claude/settings.json", "{}")
    assert '+    "Stop": [' in box.run("integration", "install", "claude", "-n").stdout
    assert settings.read_text() == "{}"
    box.run("integration", "install", "--all")
    line = json.loads(settings.read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    assert subprocess.run(["sh", "-c", line], env={}, capture_output=True).returncode == 0
    box.write("hook", f"""echo '{{"hook_event_name":"Stop"}}' | {{ {line}; }}""")
    pane.type("sh hook\n")
    pane.reach("done", "hook")
