import codecs
import os
import tomllib

import pytest
from tuios_py.e2e.cases._steps import configure, enter, start, windows

from tuios_py.config.files import FileError
from tuios_py.config.problems import Report
from tuios_py.config.settings import interpret
from tuios_py.tmux.importing.bindings import VIM
from tuios_py.tmux.importing.config import Imported
from tuios_py.tmux.importing.merging import merge


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """The config, which must have no problems, and the reasons for what was left out."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def read(text):
        (tmp_path / "tmux.conf").write_bytes(text if isinstance(text, bytes) else text.encode())
        result = Imported([tmp_path / "tmux.conf"])
        assert interpret(tomllib.loads(result.text()), Report(), {}).problems == []
        return tomllib.loads(result.text()), [line.strip() for line in result.report()[2::2]]

    return read


@pytest.mark.parametrize(
    ("line", "path", "value"),
    [
        ("", "keybindings.preset", "tmux"),
        ("set -g prefix ^A", "keybindings.leader_key", "ctrl+a"),
        ("set-option -g prefix C-Space", "keybindings.leader_key", "ctrl+space"),
        ("bind C-a last-window\nset -g prefix C-a", "keybindings.leader_twice", "last-workspace"),
        ("set -g history-limit 5000000", "appearance.scrollback_lines", 1_000_000),
        ("set -g mouse off", "appearance.mouse", False),
        ("setw -g mode-mouse on", "appearance.mouse", True),
        ("set -g default-shell /bin/sh", "appearance.preferred_shell", "/bin/sh"),
        ("set -g default-command 'exec sh -l'", "appearance.preferred_shell", "sh -l"),
        ("set -g set-titles off", "host.title", False),
        ("set -g set-titles-string '#S / #{pane_title}'", "host.title_format", "{session} / {title}"),
        ("set -g status-position top", "appearance.dockbar_position", "top"),
        ("set -g status off; set -g status-position top", "appearance.dockbar_position", "hidden"),
        ("set -g renumber-windows on", "appearance.renumber_workspaces", True),
        ("set -sg repeat-time 250", "appearance.repeat_time", 250),
        ("setw -g pane-base-index 1", "tmux.pane_base_index", 1),
        ("set -s set-clipboard off", "clipboard.pane_writes", False),
        ("set -g status-right '#(uptime) %H:%M'", "dock.right", ["custom/uptime", "clock", "layout", "help"]),
        ("set -g status-left '#(date +%%s)'", "dock.custom.date", {"command": "date +%s", "refresh": "15s"}),
        ("set -g status-right x\nset -ag status-right '#(id)'\nset -g status-interval 2", "dock.custom.id.refresh", "2s"),
        ("N=300\n%if #{>=:#{version},3}\nset -g history-limit $N\n%endif", "appearance.scrollback_lines", 300),
        ("if '[ \"$(uname)\" = Plan9 ]' '' {\n set -g mouse off\n}", "appearance.mouse", False),
        ("if-shell 'command -v sh >/dev/null' \\\n 'set -g mouse off'", "appearance.mouse", False),
        ("set -g @plugin tmux-plugins/tmux-pain-control", "bind.prefix+|", "split-window vertical"),
        ("set -g @plugin 'christoomey/vim-tmux-navigator'", "tmux.shim", True),
    ],
)  # fmt: skip
def test_options(imported, line, path, value):
    found, left_out = imported(line)
    for key in path.split("."):
        found = found[key]
    assert (found, left_out) == (value, [])


@pytest.mark.parametrize(
    ("line", "key", "binding"),
    [
        ("bind r source-file ~/.tmux.conf \\; display 'Done'", "prefix+r", ["reload_config", "show-message Done"]),
        ("bind D source ~/.tmux/dev", "prefix+D", "shell -- tuios tmux source-file HOME/.tmux/dev"),
        ('bind v splitw -h -c "$PWD"', "prefix+v", "split-window vertical"),
        ("bind -T copy-mode-vi y send -X copy-pipe 'sort | xsel'", "copy", {"y": ["copy-keys y", "shell -- sh -c 'tuios show-buffer | { sort | xsel\n}'"]}),
        ("bind | splitw -h -c '#{pane_current_path}'", "prefix+|", "split-window vertical"),
        ("bind - split-window -v -p 30 -c ~", "prefix+-", "split-window horizontal --size 30% --cwd HOME"),
        ("bind-key -r H resize-pane -L 5", "prefix+H", {"run": "move-divider left 5", "repeat": True}),
        ("bind -n M-H previous-window", "alt+shift+h", "prev_workspace"),
        ("bind -T root S-Left select-pane -L", "shift+left", "focus_left"),
        ("bind -N Logs l neww -n logs 'tail {x}'", "prefix+l", {"run": "new-workspace logs -- sh -c 'tail {x}'", "title": "Logs"}),
        ("bind a send-prefix", "prefix+a", "send-keys ctrl+b"),
        ("bind C-l send-keys C-l ls", "prefix+ctrl+l", ["send-keys ctrl+l", "send-text ls"]),
        ("bind \\; last-window", "prefix+;", "last_workspace"),
        ("bind y setw synchronize-panes", "prefix+y", "toggle_broadcast_all"),
        ("bind , command-prompt -I '#W' \"renamew '%%'\"", "prefix+,", "rename_workspace"),
        ("bind m command-prompt -p Page: \"neww 'man %%'\"", "prefix+m", "new-workspace -- sh -c 'man {ask:Page}'"),
        ("bind Escape copy-mode", "prefix+esc", "copy_mode"),
        ("bind p paste-buffer", "prefix+p", "paste_buffer"),
        ("bind = select-layout tiled", "prefix+=", "arrange-windows tiled"),
        ("bind x confirm kill-pane", "prefix+x", "close_window"),
        ("bind g popup -E -w 90% lazygit", "prefix+g", "popup --width 90% --height 50% -- sh -c lazygit"),
        ("bind u run 'x #{pane_id}'", "prefix+u", "shell -- tuios tmux run-shell 'x #{{pane_id}}'"),
        ("bind j {\n  select-pane -D\n  resize-pane -Z\n}", "prefix+j", ["focus_down", "toggle_zoom"]),
        ("V='ps | grep vim'\nbind -n C-h if \"$V\" 'send C-h' 'selectp -L'", "ctrl+h", {"run": "focus_left", "unless": VIM}),
        ("unbind '\"'", 'prefix+"', False),
        ("unbind c\nbind c new-window", "prefix+c", "new-workspace"),
        ("bind -T copy-mode-vi v send -X begin-selection", "copy", {"v": "copy-keys v"}),
        ("bind -T copy-mode-vi y send -X copy-pipe-and-cancel 'xclip -i'", "copy", {"y": "copy-keys enter"}),
        ("bind -t vi-copy r rectangle-toggle", "copy", {"r": "copy-keys ctrl+v"}),
    ],
)  # fmt: skip
def test_bindings(imported, tmp_path, line, key, binding):
    found, left_out = imported(line)
    binding = binding.replace("HOME", str(tmp_path)) if isinstance(binding, str) else binding
    assert (found["bind"], left_out) == ({key: binding}, [])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        *((f"set -g @plugin tmux-plugins/tmux-{name}", "built in") for name in ("resurrect", "yank", "sensible")),
        *((f"set -g {name} on", "built in") for name in ("focus-events", "aggressive-resize", "extended-keys", "monitor-activity", "automatic-rename")),
        ("setw -g mode-keys vi", "built in"),
        ("set -g base-index 1", "built in"),
        ("set -s escape-time 0", "built in"),
        ("set -g default-terminal tmux-256color", "built in"),
        ("set -ga terminal-overrides ',*:Tc'", "built in"),
        ("unbind C-b", "built in"),
        ("bind C-b send-prefix", "built in"),
        ("set -g base-index 0", "workspaces are numbered from 1"),
        ("set -g message-fg red", "looks come from the theme"),
        ("set -g visual-activity off", "looks come from the theme"),
        ("set -g default-shell /no/zsh", "is not a program"),
        ("set -g mouse on\nset -g mouse off", "line 2 sets it again"),
        ("set -g status-left '#(x #S)'", "gets no formats"),
        ("run '~/.tmux/plugins/tpm/tpm'", "no plugins to manage"),
        ("run 'touch ran'", "importing runs nothing"),
        ("if 'touch ran' 'set -g mouse off'", "only running its test"),
        ("if '[ -n \"$(touch ran)\" ]' 'set -g mouse off'", "only running its test"),
        ("if -F '#(touch ran)' 'set -g mouse off'", "does not hold here"),
        ("bind K kill-server", "only the sessions made through the shim"),
        ("bind h splitw\nset -g @plugin tmux-plugins/tmux-pain-control", "pain-control binds that key"),
        ("bind t clock-mode", "not supported by tuios: clock-mode"),
        ("bind -T mine x next-window", "no key tables of your own"),
        ('bind x send -l "\\377"', "not UTF-8"),
        ("source tmux.conf", "is being read already"),
        ("source /dev/zero", "is not a file"),
        ("set -g mouse “on”", "it has curly quotes"),
        ("set\xa0-g mouse on", "invisible character U+00A0"),
    ],
)  # fmt: skip
def test_what_is_left_out_has_its_reason(imported, tmp_path, line, reason):
    _, (given,) = imported(line)
    assert reason in given
    assert not (tmp_path / "ran").exists()


def test_files_as_editors_save_them(imported, tmp_path):
    (tmp_path / "keys.conf").write_text("bind h \\\n\tselect-pane -L\n")
    text = "set -g prefix C-a\nsource-file ~/k*.conf\nbind v \\\n splitw -h"
    clean = imported(text)
    assert list(clean[0]["bind"]) == ["prefix+h", "prefix+v"]
    assert imported(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()) == clean
    with pytest.raises(FileError, match="Save the file as UTF-8"):
        imported(text.encode("utf-16"))


def test_merging_keeps_the_rest_and_every_backup(tmp_path):
    file = tmp_path / "config.toml"
    old = '# mine\r\n[appearance]\r\nmouse = true # why\r\n[bind]\r\n"prefix + h" = "detach"\r\n'
    file.write_bytes(old.encode())
    tables = {("appearance",): {"mouse": False}, ("bind",): {"prefix+h": {"run": "focus_left"}}}
    assert merge(tables, file)[2:] == ["Replaced appearance.mouse.", "Replaced bind.prefix + h."]
    new = old.replace("true", "false").replace('"detach"', '{run = "focus_left"}')
    assert file.read_bytes().decode() == new
    assert "already" in merge(tables, file)[0]
    merge({("host",): {"title": False}}, file)
    backups = [(tmp_path / f"config.toml.{end}").read_bytes().decode() for end in ("bak", "bak.2")]
    assert backups == [old, new]
    file.write_text("appearance = 1\n")
    with pytest.raises(FileError, match="cannot merge"):
        merge(tables, file)
    assert (file.read_text(), len(os.listdir(tmp_path))) == ("appearance = 1\n", 3)  # noqa: PTH208


def test_merging_keeps_the_cells_of_the_dock(tmp_path):
    file = tmp_path / "config.toml"
    file.write_text('[dock]\nright = ["custom/mine", "clock"]\n')
    tables = {("dock",): {"right": ["custom/uptime", "clock", "layout", "help"]}}
    merge(tables, file)
    assert "already" in merge(tables, file)[0]
    assert tomllib.loads(file.read_text())["dock"]["right"] == ["custom/uptime", "custom/mine", "clock"]  # fmt: skip


CONF = """
set -g prefix C-a
set -g mouse off
set -g renumber-windows on
set -g set-titles-string '#S on #I'
set -g status-right '#(echo my cell)'
bind | split-window -h -l 20
bind -r H resize-pane -L 5
bind N new-window \\; rename-window 'was #I'
bind -T copy-mode-vi u send -X select-line \\; send -X copy-pipe-and-cancel 'tr a-z A-Z >piped'
"""


def test_from_the_first_notice_to_the_old_keys(box):
    box.write(box.home / ".tmux.conf", CONF)
    client = start(box, "new", "first", size=(100, 24))
    client.wait_for_text("tuios import-tmux")
    assert "import-tmux" not in start(box, "new", "second", size=(100, 24)).text
    configure(box, "[startup]\ntiled = true\n")
    assert "config.toml.bak" in box.run("import-tmux", "--write").stdout

    client = start(box, "new", "work", size=(100, 24))
    client.wait_for(lambda t: "my cell" in t.text and t.title == "work on 1")
    assert not client.mode(1002)
    client.press("Ctrl+a", "|", "Ctrl+a", "H", "H")
    box.wait_until(lambda: [row["width"] for row in windows(box, session="work")] == [68, 32])
    client.press("Ctrl+a", "N")
    client.wait_for_text("was 2")
    client.press("Ctrl+a", "c")
    client.wait_for(lambda t: t.title == "work on 3")
    client.press("Ctrl+a", "2")
    enter(client, "exit")
    client.wait_for(lambda t: "was 2" not in t.text)
    assert {row["workspace"] for row in windows(box, session="work")} == {1, 2}
    enter(client, "echo shout")
    client.wait_for_regex(r"│shout.*\n│\$ ")
    client.press("Ctrl+a", "[", "k", "u")
    box.wait_until(
        lambda: (box.cwd / "piped").exists() and "SHOUT" in (box.cwd / "piped").read_text()
    )
