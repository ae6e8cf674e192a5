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
            for text in ["", "{}", '{"hooks":{"Stop":[]}}', f"\ufeff{THEIRS}\r\n"]
        ),
        *(("aider", text) for text in ["model: x", "# mine\r\nnotifications: true\r\n"]),
    ],
)
def test_uninstalling_gives_the_same_bytes_back(home, name, text):
    each = INTEGRATIONS[name]
    if text is not None:
        each.file.write_bytes(text.encode())
    before = files(home)
    each.install("/old/tuios").apply()
    each.install("/a b/tuios").apply()
    assert (each.status(), each.install("/a b/tuios")) == ("installed", None)
    assert "/old/" not in each.file.read_text()
    each.uninstall().apply()
    assert (files(home), each.status(), each.uninstall()) == (before, "not installed", None)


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
    ],
)
def test_a_file_that_cannot_be_kept_whole_is_refused(name, text, complaint):
    INTEGRATIONS[name].file.write_text(text)
    with pytest.raises(TuiosError, match=complaint):
        INTEGRATIONS[name].install("tuios")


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
