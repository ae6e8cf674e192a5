"""The programs that call tmux, and the calls that editor plugins and agent teams make."""

import json
import sys

import pytest
from tuios_py.e2e.cases._steps import Recorder, capture, configure, enter, start, windows

WORKSPACE = """
session_name: project
start_directory: ./src
environment: {STAGE: test}
windows:
  - window_name: editor
    layout: main-vertical
    options: {main-pane-width: 50}
    panes:
      - echo one $STAGE
      - {shell_command: echo two $PWD, focus: true}
      - echo three
  - window_name: logs
    window_index: 12
    focus: true
    layout: even-horizontal
    panes: [echo four, echo five]
"""
SCRIPT = """
import libtmux
server = libtmux.Server()
session = server.new_session("lib", x=100, y=30, window_name="first", window_command="cat")
window = session.new_window("second", attach=True, window_shell="cat")
pane = window.split(direction=libtmux.constants.PaneDirection.Right, size=30, shell="cat")
pane.send_keys("typed")
while pane.capture_pane() != ["typed", "typed"]:
    pass
print(pane.pane_width, [each.name for each in session.windows], session.active_window.index)
server.kill()
print(server.has_session("lib"))
"""


def test_tmuxp_loads_and_freezes(box):
    box.timeout = 120
    box.write("src/file", "")
    box.write("project.yaml", WORKSPACE)
    tmuxp = ["tmux-shim", "--", sys.executable, "-c", "from tmuxp.cli import cli; cli()"]
    box.run(*tmuxp, "load", "-d", "project.yaml", env={"COLUMNS": "120", "LINES": "40"})
    rows = windows(box)
    info = box.call("session-info")
    assert (info["workspace_names"], info["current_workspace"]) == (
        {"1": "editor", "12": "logs"},
        12,
    )
    assert [(row["workspace"], row["x"], row["width"], row["height"]) for row in rows] == [
        (1, 0, 52, 42), (1, 52, 70, 21), (1, 52, 70, 21), (12, 0, 61, 42), (12, 61, 61, 42),
    ]  # fmt: skip
    outputs = ["one test", f"two {box.cwd}/src", "three", "four", "five"]
    for row, text in zip(rows, outputs, strict=True):
        box.wait_until(
            lambda r=row, t=text: f"\n{t}\n" in capture(box, window=r["window_id"]), text
        )

    box.run(*tmuxp, "freeze", "project", "-y", "-q", "-f", "json", "-o", "frozen.json")
    editor, logs = json.loads((box.cwd / "frozen.json").read_text())["windows"]
    assert (editor["window_name"], logs["window_name"], logs["focus"]) == ("editor", "logs", "true")
    assert editor["options"]["main-pane-width"] in (50, "50")
    assert [isinstance(pane, dict) and "focus" in pane for pane in editor["panes"]] == [0, 1, 0]
    assert editor["start_directory"] == f"{box.cwd}/src"
    assert "{51x41,0,0," in editor["layout"]


def test_a_libtmux_script(box):
    box.timeout = 120
    done = box.run("tmux-shim", "--", sys.executable, "-c", SCRIPT)
    assert (done.stdout, done.stderr) == ("30 ['first', 'second'] 2\nFalse\n", "")


def test_fzf_opens_in_a_popup(box, recent):
    configure(box, "[tmux]\nshim = true\n")
    client = start(box, size=(100, 31))
    enter(client, f'echo "<$(seq 101 109 | {recent("fzf")} --tmux right,30)>"')
    client.wait_for_text("9/9")
    (popup,) = [row for row in windows(box) if row.get("popup")]
    assert [popup[key] for key in ("x", "y", "width", "height")] == [70, 0, 30, 30]
    client.type("107")
    client.wait_for_text("1/9")
    client.press("Enter")
    client.wait_for_text("<107>")
    enter(client, f"seq 3 | {recent('fzf')} --tmux bottom,40%; echo status $?")
    client.wait_for_text("3/3")
    (popup,) = [row for row in windows(box) if row.get("popup")]
    assert [popup[key] for key in ("x", "y", "width", "height")] == [0, 18, 100, 12]
    client.press("Ctrl+c")
    client.wait_for_text("status 130")


@pytest.fixture
def editor(box, tmux):
    """A client, and calls that come from its first pane, %0."""
    configure(box, "[tmux]\nshim = true\n")
    client = start(box, size=(120, 41))
    return client, lambda line, **how: tmux(line, inside="%0", **how)


def active(tmux):
    return tmux("display -p '#{pane_id}'")


def test_vimux(editor):
    client, tmux = editor
    assert tmux("list-panes -F '#{pane_active}:#{pane_id}'") == "1:%0"
    tmux("split-window -l 20% -v")
    assert active(tmux) == "%1"
    tmux("last-pane")
    assert tmux("list-panes -a -F '#{pane_id} #{pane_active} #{pane_height}'") == "%0 1 29\n%1 0 7"
    tmux("copy-mode -q -t %1")
    for keys in ("half-typed", "C-u", "'echo ran $((6*7)); sleep 600'", "Enter"):
        tmux(f"send-keys -t %1 {keys}")
    client.wait_for_text("ran 42")
    tmux("send-keys -t %1 ^c ; send-keys -t %1 C-l ; clear-history -t %1")
    client.wait_for(lambda t: "ran 42" not in t.text)
    for command in ("switch-client", "select-window", "select-pane", "copy-mode"):
        tmux(f"{command} -t %1")
    client.wait_for_text("COPY")
    tmux("copy-mode -q -t %1 ; resize-pane -Z -t %1")
    assert tmux("display -p '#{pane_in_mode} #{window_zoomed_flag}'") == "0 1"
    assert tmux("break-pane -d -s %1 -P -F '#{window_id}'") == "@1"
    assert tmux("list-windows -a -F '#{window_id} #{window_active}'") == "@0 1\n@1 0"
    tmux("join-pane -s @1 -l 20% -v ; select-pane -T runner")
    assert tmux("list-panes -f '#{==:#{pane_title},runner}' -F '#D #{pane_height}'") == "%1 7"
    tmux(
        "kill-pane -t %1 ; new-window ; rename-window runner ; last-window ; kill-window -t runner"
    )
    assert tmux("list-panes -a -F '#D #{version}'") == "%0 3.6"


def test_vim_slime(box, editor):
    client, tmux = editor
    tmux("split-window -h")
    recorder = Recorder(box, client, "\x1b[?2004h")
    tmux("last-pane")
    for target, flag in (("{last}", ""), (":.1", "-p"), ("%1", "")):
        assert tmux(f"-L default send-keys -X -t {target} cancel", fails=True) == "not in a mode"
        tmux("-L default load-buffer -", input="if é:\n\tpass")
        tmux(f"-L default paste-buffer -d {flag} -t {target}")
        text = "if é:\r\tpass".encode()
        recorder.expect(b"\x1b[200~" + text + b"\x1b[201~" if flag else text)
    assert tmux("list-buffers") == ""
    fields = "#{pane_id} #{session_name}:#{window_index}.#{pane_index}#{?window_active, (active),}"
    assert tmux(f"list-panes -a -F '{fields}'").endswith("\n%1 session-0:1.1 (active)")


def test_vim_tmux_navigator(box, editor, program):
    client, tmux = editor
    tmux("split-window -h -d")
    assert tmux("show-option -gqv @vim_navigator_mapping_left") == ""
    is_vim = "ps -o state= -o comm= -t '#{pane_tty}' | grep -iqE '^[^TXZ ]+ +g?(view|n?vim?x?)$'"
    for key, way in (("C-h", "-L"), ("C-l", "-R")):
        tmux(f'bind-key -n {key} if-shell "{is_vim}" "send-keys {key}" "select-pane {way}"')
        tmux(f"bind-key -T copy-mode-vi {key} select-pane {way}")
    # As the plugin does: Vim's own splits first, and at their edge the pane beyond.
    call = "'tmux -S ' . split($TMUX, ',')[0] . ' select-pane -t ' . $TMUX_PANE . ' -R'"
    step = f"let n = winnr() \\| wincmd l \\| if n == winnr() \\| call system({call}) \\| endif"
    box.write(
        "vimrc",
        "set nocp ls=2 stl=split%{winnr()}\n"
        f"nnoremap <C-l> :{step} \\| echo 'at' winnr()<CR>\nvsplit",
    )
    enter(client, f"{program('vim')} -u vimrc -i NONE")
    client.wait_for_text("split2")
    client.press("Ctrl+l")
    client.wait_for_text("at 2")
    assert active(tmux) == "%0"
    client.press("Ctrl+l")
    box.wait_until(lambda: active(tmux) == "%1")
    client.wait_for(lambda t: t.cursor.x > 60)
    client.press("Ctrl+h")  # in the shell, where the key is ours
    box.wait_until(lambda: active(tmux) == "%0")
    tmux("if -F '#{pane_at_left}' '' 'select-pane -t %0 -L'")
    assert active(tmux) == "%0"
    tmux("resize-pane -Z ; select-pane -t %0 -l -Z")
    assert tmux("display-message -p '#D #{window_zoomed_flag}'") == "%1 1"


def test_agent_teams(box, editor):
    client, tmux = editor
    assert tmux("display-message -t %0 -p '#{window_id}'") == "@0"
    for number, name in enumerate(["tester", "writer"], 1):
        pane = tmux("split-window -d -t %0 -h -l 70% -P -F '#{pane_id}' -- cat")
        tmux(f"select-pane -t {pane} -T {name}")
        for option in ("window-style", "pane-border-style", "pane-active-border-style"):
            tmux(f"set-option -p -t {pane} {option} fg=blue")
        tmux(f"set-option -p -t {pane} pane-border-format '#[bold] #T'")
        tmux(f"set-option -p -t {pane} remain-on-exit failed")
        tmux("select-layout -t @0 main-vertical")
        tmux("resize-pane -t %0 -x 30%")
        tmux(f"respawn-pane -k -t {pane} -- 'echo I am $TMUX_PANE; read code; exit $code'")
        client.wait_for(lambda t, n=number, a=name: f"I am %{n}" in t.text and a in t.text)
    listing = "list-panes -t @0 -F '#{pane_id} #{pane_active} #{pane_width} #{pane_dead}'"
    assert tmux(listing).split("\n") == ["%0 1 35 0", "%2 0 81 0", "%1 0 81 0"]
    tmux("send-keys -t %1 0 Enter ; send-keys -t %2 1 Enter")
    box.wait_until(lambda: tmux(listing) == "%0 1 35 0\n%2 0 81 1")
    tmux("kill-pane -t %2")
    assert tmux(listing) == "%0 1 118 0"
