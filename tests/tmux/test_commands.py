"""What the campaign cannot compare: real programs, our own sessions, clients and restarts."""

import subprocess

from tuios_py.e2e.cases._steps import Recorder, configure, enter, leader, start

SIZE = "sh -c 'while :; do stty size; read x; done'"
PLACES = "list-panes -F '#{pane_left},#{pane_top} #{pane_width}x#{pane_height}'"


def shows(box, tmux, target, text):
    box.wait_until(lambda: text in tmux(f"capture-pane -p -t {target}"), f"{text!r} in {target}")


def test_programs_get_the_sizes_that_were_asked_for(box, tmux):
    assert "No such file or directory" in tmux("has-session", fails=True)
    assert box.daemon_pid is None
    first = tmux(f"new -d -s s -x 100 -y 40 -P -F '#D' {SIZE}")
    shows(box, tmux, first, "40 100")
    tmux("new-window sleep 600")  # so that the first is out of sight
    left = tmux(f"splitw -hb -l 30% -t {first} -P -F '#D' {SIZE}")
    below = tmux(f"splitw -f -l 7 -t {first} -P -F '#D' {SIZE}")
    shows(box, tmux, left, "40 30")
    shows(box, tmux, below, "7 100")
    tmux(f"resize-pane -t {first} -x 50 ; send -t {first} Enter")
    shows(box, tmux, first, "31 50")
    assert tmux(f"{PLACES} -t s:1").split("\n") == ["0,0 48x31", "50,0 50x31", "0,33 100x7"]
    layout = tmux("display -p -t s:1 '#{window_layout}'")
    tmux("setw -t s:1 main-pane-width 60 ; selectl -t s:1 main-vertical")
    assert tmux(f"{PLACES} -t s:1").split("\n") == ["0,0 60x40", "62,0 38x19", "62,21 38x19"]
    tmux(f"selectl -t s:1 '{layout}' ; resize-window -x 202 -y 40")
    assert tmux(f"{PLACES} -t s:1").split("\n") == ["0,0 98x31", "100,0 102x31", "0,33 202x7"]


def test_ids_variables_options_and_locks_outlast_the_daemon(box, tmux):
    tmux("new -d -s a sleep 600 ; splitw sleep 600 ; new -d -s b sleep 600 ; neww -t b sleep 600")
    tmux("movew -s a:1 -t b:99 ; setenv -t b WHERE b ; set -g @x y ; wait -L l ; wait -S early")
    listing = "lsp -a -F '#{session_id} #{window_id} #I #D #{pane_pid} #{@x}'"
    before = tmux(listing)
    assert [line.split()[:4] for line in before.split("\n")[2:]] == [
        ["$1", "@0", "99", "%0"],
        ["$1", "@0", "99", "%1"],
    ]
    waiting = subprocess.Popen([box.tuios, "tmux", "wait-for", "-L", "l"], env=box.env)
    box.run("restart-server")
    box.crash_daemon()
    assert tmux(listing) == before
    assert tmux("neww -P -F '#D #{window_id}' 'echo in $WHERE $TMUX_PANE; cat'") == "%4 @3"
    shows(box, tmux, "%4", "in b %4")
    assert waiting.poll() is None
    tmux("wait early ; wait -U l")
    assert waiting.wait(box.timeout) == 0
    box.wait_until_saved("in b")
    box.cut_power()
    tmux("has-session -t b")  # or a script would go on to make it, and fail
    assert tmux("lsw -t b -F '#I'").split() == ["1", "2", "3", "99"]
    tmux("kill-server")
    assert "no server running" in tmux("ls", fails=True)


def test_kill_server_spares_the_sessions_of_the_user(box, tmux):
    box.run("new", "-d", "mine")
    tmux("new -d -s a sleep 600 ; new -d -s b sleep 600 ; kill-session -a -t b")
    assert tmux("ls -F '#S'").split() == ["b", "mine"]
    tmux("kill-server")
    assert tmux("ls -F '#S'") == "mine"
    # A window that ends leaves nothing behind, and a layout of ours gives way to an exact split.
    box.call("set-layout", mode="master-stack")
    tmux("neww -n build 'read x' ; send Enter")
    box.wait_until(lambda: box.call("session-info")["current_workspace"] == 1)
    assert box.call("session-info")["workspace_names"] == {}
    tmux("splitw -b -l 5 sleep 600")
    assert tmux(PLACES).split("\n") == ["0,0 78x5", "0,7 78x14"]


def test_what_cannot_be_done_is_an_error(box, tmux):
    assert tmux("new -d -s gone -P true") == "gone:"
    tmux("new -d -s s sleep 600 ; set -g status-style bg=red ; set -g base-index 1")
    for line, error in {
        "set-hook -g after-new-window ''": "not supported by tuios: set-hook",
        "new -d -t s": "not supported by tuios: new-session -t",
        "set -g base-index 0": "workspaces are numbered from 1",
        "set -g lock-after-time 5": "not supported by tuios: the option lock-after-time",
        "neww -t s:0": "index out of range: 0",
        "popup -E true": "no current client",
        "attach": "open terminal failed: not a terminal",
        "neww no-such-program x": "Cannot start 'no-such-program'",
    }.items():
        assert error in tmux(line, fails=True)
    tmux("set -t s history-limit 4321 ; neww sleep 600")
    assert tmux("display -p '#{history_limit} #{session_windows}'") == "4321 2"


def test_panes_remain_respawn_pipe_and_capture(box, tmux):
    tmux("new -d -x 20 -y 5 cat ; set -g remain-on-exit failed ; splitw 'exit 0'")
    box.wait_until(lambda: tmux("display -p '#{window_panes}'") == "1")
    tmux("neww 'exit 3'")
    box.wait_until(lambda: tmux("display -p '#{pane_dead} #{pane_dead_status}'") == "1 3")
    tmux("pipe-pane -t :1 'cat >log-#I' ; send -t :1 -l piped")
    box.wait_until(lambda: (log := box.cwd / "log-1").exists() and log.read_text() == "piped")
    tmux("respawn-pane -e N=7 'seq $N; printf \"%019d \\033[1mend\" 0; cat'")
    shows(box, tmux, ":2", "end")
    assert tmux("capture-pane -p -S -2 -E 0").split() == ["3", "4", "5"]
    assert tmux("capture-pane -pJe -S 3") == "0" * 19 + " \x1b[1mend\x1b[m"
    tmux("capture-pane -b saved -E 0 ; saveb -b saved out ; clear-history")
    assert (box.cwd / "out").read_text() == "5\n"
    assert tmux("display -p '#{history_size}'") == "0"


def test_scripts_reach_us_again(box, tmux):
    box.write("more.conf", "%if '#{==:#S,s}'\nset -g @a yes\n%else\nset -g @a no\n%endif\n")
    tmux("new -d -s s sleep 600 ; source more.conf")
    assert tmux("run 'tmux show -gv @a'") == "yes"
    box.run("tmux", "run", "-b", "tmux wait go; tmux renamew later; tmux wait -S done")
    assert tmux("wait -S go ; wait done ; display -p '#W'") == "later"


def test_a_client_is_switched_and_copies(box, tmux):
    configure(box, "[tmux]\nshim = true\n")
    client = start(box, "new", "mine")
    tmux("new -d -s other -n editor 'echo one two; cat' ; switchc -t other")
    client.wait_for_text("one two")
    assert tmux("display -p '#{client_session} #{session_attached}'") == "other 1"
    tmux("copy-mode ; send -X search-backward two ; send -X begin-selection ; send -N2 l")
    assert tmux("send -X copy-selection-and-cancel ; showb") == "two"
    tmux("switchc -l ; display 'hello there'")
    client.wait_for_text("hello there")
    enter(client, "tmux attach -t other")
    client.wait_for_text("one two")
    tmux("bind -T prefix Y send-keys bound ; display 'new key'")
    client.wait_for_text("new key")  # which reaches the client after the binding does
    leader(client, "Y")
    client.wait_for_text("bound")
    tmux("neww -d -n far cat ; splitw -d cat ; setw -g synchronize-panes on")
    client.type("together")
    shows(box, tmux, "other:1.1", "together")
    tmux("send -t far apart")
    assert box.wait_until(lambda: tmux("capture-pane -p -t far").strip()) == "apart"
    tmux("setw -g synchronize-panes off ; detach -s other")
    assert client.wait_for_exit().code == 0
    again = box.client("tmux", "new", "-A", "-s", "other")
    again.wait_for_text("one two")
    tmux("switchc -t mine")
    recorder = Recorder(box, again)
    tmux("send -t mine C-a M-, Up 'a b' ; send -t mine -H c3 a9 ; send-prefix -t mine")
    recorder.expect("\x01\x1b,\x1b[Aa bé\x02".encode())


def test_the_status_line_comes_back_where_it_was(box, tmux):
    def after(line, session="a"):
        tmux(line)
        return box.call("get-option", session=session, key="appearance.dockbar_position")["value"]

    configure(box, '[appearance]\ndockbar_position = "top"\n')
    tmux("new -d -s a sleep 600")
    assert [after("set -g status"), after("set -g status")] == ["hidden", "top"]
    assert after("new -d -s b sleep 600", "b") == "top"
    assert after("set -g status off ; set -g status-position bottom") == "hidden"
    assert after("new -d -s c sleep 600", "c") == "hidden"
    assert after("set -g status on") == "bottom"


def test_standard_input_stays_open_for_the_rest_of_a_chain(tmux):
    tmux("new-session -d")
    line = "load-buffer - ';' load-buffer - ';' source-file - ';' show-buffer"
    assert tmux(line, input="read once") == "read once"
