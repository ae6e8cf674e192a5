"""logs, doctor and shell completion."""

import json
import pstats

import pytest


def test_the_log_has_what_its_level_asks_for(box):
    box.write(box.root / "config/tuios/config.toml", '[daemon]\nlog_level = "basic"\n')
    box.run("new", "-d", "main")
    box.run("select-workspace", "100", code=1)
    log = box.run("logs").stdout
    assert "session-created" in log and "verb select-workspace" not in log
    assert "refused with invalid_params" in log.splitlines()[-1]
    assert box.run("logs", "-n", "1").stdout == log.splitlines(keepends=True)[-1]

    follower = box.client("logs", "-f", "-n", "1", size=(200, 20))
    follower.wait_for_text("refused")
    box.run("logs", "--clear")
    box.run("kill-session", "main")
    follower.wait_for_text("session-closed")
    assert "refused" not in box.run("logs", "--all").stdout


def test_doctor_names_what_is_wrong(box):
    def findings(**options):
        report = json.loads(box.run("doctor", "--json", **options).stdout)
        return {row["name"]: row for row in report["checks"] if row["name"] != "core"}

    box.run("new", "-d", "main")
    healthy = findings(env={"TERM": "xterm"})
    assert {row["status"] for row in healthy.values()} == {"ok"}
    assert "does not exist" in healthy["config"]["detail"]
    assert f"pid {box.daemon_pid}" in healthy["daemon"]["detail"]
    box.write(box.root / "config/tuios/config.toml", "[appearance]\nmax_fsp = 1\n")
    ill = findings(env={"SHELL": "/no/shell", "LC_ALL": "C", "TERM": "xterm"}, code=1)
    assert {name: row["status"] for name, row in ill.items() if row["status"] != "ok"} == {
        "config": "warn",
        "shell": "fail",
        "locale": "warn",
    }
    assert "max_fps" in ill["config"]["detail"]


STARTUP = {
    "bash": (".bashrc", "PS1='$ '\neval \"$(tuios completion bash)\""),
    "zsh": (".zshrc", "PS1='$ '\nautoload compinit; compinit -u\neval \"$(tuios completion zsh)\""),
    "fish": (
        "../config/fish/config.fish",
        "function fish_prompt; printf '$ '; end\nset fish_autosuggestion_enabled 0\n"
        "tuios completion fish | source",
    ),
}


@pytest.mark.parametrize("shell", STARTUP)
def test_tab_completes_commands_sessions_and_windows(box, program, shell):
    file, content = STARTUP[shell]
    box.write(box.home / file, content + "\n")
    (box.root / "data/fish/generated_completions").mkdir(parents=True)  # or it reads every manual
    box.run("new", "-d", "project")
    box.run("set-window", "--name", "editor")
    box.run("new", "-d", "latest")
    terminal = box.spawn([program(shell)])
    terminal.wait_for_regex(r"(?m)^\$")
    terminal.type("tuios capt\t-s pro\t-w ed\t")
    terminal.wait_for_text("tuios capture-pane -s project -w editor")


def test_completion_knows_clients_options_and_saved_files(box):
    def offered(line):
        asking = {"COMP_WORDS": f"tuios {line}", "COMP_CWORD": str(line.count(" ") + 1)}
        printed = box.run(env={"_TUIOS_COMPLETE": "bash_complete", **asking}).stdout
        return [each.removeprefix("plain,") for each in printed.split()]

    assert offered("zoom-window --client ") == []
    box.client("new", "main")
    box.wait_until(lambda: offered("zoom-window --client "))
    (client,) = box.call("list-clients")["clients"]
    for command in ("zoom-window", "run", "run-command"):
        assert offered(f"{command} --client ") == [client["client_id"], client["tty"]]
    box.run("save-layout", "mine")
    assert (offered("load-layout "), offered("play-tape ")) == (["mine"], [])
    assert offered("set-config appearance.show_cl") == ["appearance.show_clock"]


def test_text_that_the_locale_lacks_is_replaced(box):
    box.run("new", "-d", "a界")
    latin = {"PYTHONIOENCODING": "latin-1"}
    assert box.run("ls", env=latin).stdout.startswith("a?: 1 window")
    tuitest = box.tuios.with_name("tuitest")
    snap = box.spawn([tuitest, "snap", "--", "echo", "a界"], env=latin)
    assert (snap.wait_for_exit().code, snap.text) == (0, "a?")


def test_standalone_is_refused_where_it_would_do_nothing(box):
    assert "--standalone" in box.run("--standalone", "new", "-d", "secret", code=1).stderr
    assert box.daemon_pid is None


def test_the_home_of_an_unknown_user_is_only_a_path(box):
    refusal = box.run("ssh", "--authorized-keys", "~no-such-user/keys", code=1).stderr
    assert refusal.startswith("tuios: There is no public key in ~no-such-user/keys")


def test_a_usage_error_ends_before_its_advice_begins(box):
    refusal = box.run("run", "--timeout", "soon", "true", code=1).stderr
    assert refusal.endswith("or 1m30s. See: tuios run --help\n")


def test_powershell_completes_too(box):
    assert "Register-ArgumentCompleter" in box.run("completion", "powershell").stdout
    asking = {"_TUIOS_COMPLETE": "powershell_complete", "COMP_WORDS": "tuios capt"}
    assert "capture-pane" in box.run(env=asking | {"COMP_CWORD": "1"}).stdout


def test_the_debugging_flags_go_anywhere(box):
    done = box.run("--pprof", ":6060", "tape", "dir", "--debug", "--cpuprofile", "cpu")
    assert "--pprof has no effect" in done.stderr and done.stdout.endswith("tapes\n")
    assert "folder" in pstats.Stats(str(box.cwd / "cpu")).get_stats_profile().func_profiles
    assert "Cannot write no/cpu" in box.run("--cpuprofile", "no/cpu", "ls", code=1).stderr


def test_a_command_from_habit_leads_somewhere(box):
    assert "kill-server or tuios kill-session" in box.run("kill", code=1).stderr
    client = box.client()
    client.wait_for_text("│$ ")
    box.run("detach")
    assert client.wait_for_exit().code == 0


@pytest.mark.parametrize("command", [(), ("layout",)])
def test_help_is_a_command_too(box, command):
    assert box.run("help", *command).stdout == box.run(*command, "--help").stdout
