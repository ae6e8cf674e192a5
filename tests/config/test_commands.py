"""`tuios config`, `keybinds`, `import-theme`, and the flags that beat the file."""

import json
import re
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from tuios_py.cli.config import config
from tuios_py.cli.keybinds import keybinds
from tuios_py.cli.overrides import FLAGS, override_options
from tuios_py.cli.themes import import_theme, preview_theme, print_themes
from tuios_py.config.options import Config
from tuios_py.config.settings import load_settings
from tuios_py.config.themes import find_theme
from tuios_py.errors import TuiosError


def run(command, *arguments, code=0, **keywords):
    result = CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False, **keywords)
    assert result.exit_code == code, result.output
    return result.stdout


def lines(command, *arguments):
    return [" ".join(line.split()) for line in run(command, *arguments).splitlines()]


def test_path_creates_the_file_once(config_file):
    assert run(config, "path") == f"{config_file}\n"
    assert "# border_style" in config_file.read_text()
    config_file.write_text("# mine")
    run(config, "path")
    assert config_file.read_text() == "# mine"


def test_edit_runs_the_editor_and_checks_the_result(config_file, tmp_path):
    editor = tmp_path / "my editor"
    editor.write_text('#!/bin/sh\nfor file; do :; done\necho "$1" > "$file"\n')
    editor.chmod(0o755)
    output = run(config, "edit", env={"EDITOR": f"'{editor}' '[startpu]'", "VISUAL": "false"})
    assert output.startswith(f"warning: {config_file}:1: ") and "Did you mean startup?" in output
    assert "not valid TOML" in run(
        config, "edit", env={"EDITOR": "", "VISUAL": str(editor)}, code=1
    )


@pytest.mark.parametrize(
    ("editor", "message"),
    [("gone", "Cannot run the editor 'gone'"), ("'vi", "No closing quotation"), ("", "No editor")],
)
def test_edit_without_an_editor(tmp_path, editor, message):
    with pytest.raises(TuiosError, match=message):
        run(config, "edit", env={"EDITOR": editor, "VISUAL": "", "PATH": str(tmp_path)})


def test_reset_asks_and_loses_nothing(config_file):
    config_file.write_bytes(b"first \xff")
    run(config, "reset", input="n\n", code=1)
    run(config, "reset", input="yes\n")
    config_file.write_text("second")
    run(config, "reset", "--yes")
    assert (load_settings().config, load_settings().problems) == (Config(), [])
    backups = sorted(config_file.parent.glob("*.bak*"))
    assert [file.read_bytes() for file in backups] == [b"first \xff", b"second"]


def test_list_shows_the_live_keys(load):
    assert lines(keybinds, "list-custom")[0].startswith("Every key has its default.")
    load('[keybindings]\nleader_key = "ctrl+a"\nprefix_mode.prefix_detach = ["D", "f2"]')
    listed = lines(keybinds, "list")
    assert "D F2 Detach prefix_mode.prefix_detach" in listed
    assert "Alt+1…9 Go to workspace workspaces.switch_workspace_N" in listed
    assert {"Layout menu (Ctrl+A L)", "Debug menu (no key opens it)"} <= set(listed)
    assert lines(keybinds, "list-custom")[1:] == [
        "leader_key Ctrl+A Ctrl+B",
        "prefix_mode.prefix_detach D F2 d",
    ]


def test_doctor(load):
    assert "No keys collide." in lines(keybinds, "doctor")
    load(
        '[keybindings]\nlayout.unsnap = ["n", "ctrl+b"]\nterminal_mode.quit = ["ctrl+w", "ctrl+i"]'
    )
    report = json.loads(run(keybinds, "doctor", "--json", "--guest", "/usr/bin/nvim"))
    assert [(c["key"], c["winner"], c["losers"]) for c in report["collisions"]] == [
        ("ctrl+b", "leader_key", ["unsnap"]),
        ("n", "unsnap", ["new_window"]),
    ]
    assert {"key": "ctrl+w", "program": "vim", "program_use": "the window prefix"} in report[
        "guest_clashes"
    ]
    assert {clash["program"] for clash in report["guest_clashes"]} == {"vim"}
    verdicts = {item["key"]: item["verdict"] for item in report["ambiguous_bindings"]}
    assert verdicts["ctrl+i"].endswith("sends it as Tab.") and "ctrl+w" not in verdicts
    assert "n Window mode unsnap hides new_window" in lines(keybinds, "doctor")


def test_explain():
    def fate(key):
        return json.loads(run(keybinds, "explain", key, "--json"))

    assert fate("f5") == {"key": "f5", "acts": [], "swallowed_in_terminal": False, "free": True}
    assert fate("Alt+N")["swallow_reason"] == "Next window"
    assert lines(keybinds, "explain", "ctrl+p")[0].endswith("it goes to the pane.")
    assert "Window mode Snap to corner 1 (while floating) layout.snap_corner_1" in lines(
        keybinds, "explain", "1"
    )
    with pytest.raises(TuiosError, match="Did you mean ctrl"):
        fate("ctl+p")
    with pytest.raises(TuiosError, match="Did you mean emacs"):
        run(keybinds, "explain", "a", "--guest", "emcas")


def test_an_imported_theme_can_be_listed_and_previewed(tmp_path, capsys, monkeypatch):
    file = tmp_path / "My Theme.kitty.conf"
    file.write_text("background #010203\ncolor1 #aa0000\n")
    assert "tuios --theme my-theme" in run(import_theme, file)
    result = json.loads(run(import_theme, file, "--json"))
    assert (result["id"], result["format"]) == ("my-theme", "kitty")
    assert result["palette"]["red"] == "#aa0000"
    assert find_theme("my-theme").display_name == "My Theme"

    print_themes()
    assert "\nmy-theme\nnord\n" in capsys.readouterr().out
    monkeypatch.delenv("NO_COLOR", raising=False)
    preview_theme("my-theme")
    assert re.search(r"38;2;170;0;0m\x1b\[48;2;1;2;3m red ", capsys.readouterr().out)
    with pytest.raises(TuiosError, match="Did you mean my-theme"):
        preview_theme("my-them")


def test_import_overwrites_nothing_and_stays_in_its_folder(tmp_path, config_file):
    file = tmp_path / "scheme"
    file.write_text("background #010203\n")
    run(import_theme, file, "--name", "../../Up")
    assert (config_file.parent / "themes/up.json").exists()
    file.write_text("background #ffffff\n")
    failure = json.loads(run(import_theme, file, "--name", "up", "--json", code=1))
    assert failure["success"] is False and "holds another theme" in failure["error"]
    assert find_theme("up").background == 0x010203


@click.command()
@click.argument("name", required=False)
@override_options
def show(name, overrides):
    click.echo(json.dumps([name, overrides]))


def test_flags_become_overrides():
    assert json.loads(run(show)) == [None, {}]
    given = run(show, "work", "--show-keys", "--zoom-max-width", "0", "--hide-clock", "--theme", "")
    assert json.loads(given) == [
        "work",
        {
            "debug.show_key_events": True,
            "appearance.zoom_max_width": 0,
            "appearance.show_clock": False,
            "appearance.theme": "",
        },
    ]
    switches = {path: takes for path, takes in FLAGS.values() if isinstance(takes, bool)}
    assert load_settings(switches).problems == []
    assert "Takes pill or dots." in " ".join(lines(show, "--help"))
    with pytest.raises(TuiosError, match=r'^--border-style: "thik" .* Did you mean thick\?$'):
        run(show, "--border-style", "thik")


def test_what_is_not_needed_is_not_imported():
    def modules(code):
        script = f"{code}; import sys; print(*sys.modules)"
        return subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert "tuios_py.config.options" not in modules("import tuios_py.cli.overrides")
    loading = modules("from tuios_py.config.settings import load_settings; load_settings()")
    assert not {"tomlkit", "wcwidth"} & set(loading)
