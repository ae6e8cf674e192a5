"""The integration loads by itself, and the shell is otherwise as it would be in any terminal."""

import shlex
import sys

import pytest

from tuios_py import shells

FILES = [
    *[".bashrc", ".bash_login", ".profile", ".zshenv"],
    *[f"zdot/{name}" for name in (".zshenv", ".zprofile", ".zshrc", ".zlogin")],
    *[".zprofile", ".zshrc", ".zlogin"],
]
STATE = {
    "bash": "shopt; set -o; echo $0 $HISTFILE ${ENV-unset} $-",
    "zsh": "setopt; echo $0 ${ZDOTDIR-unset} $-",
    "fish": "status is-login; echo $status $XDG_DATA_DIRS",
}
# What tells a pane from another terminal.
OURS = "^TUIOS_(ENV|SESSION|SOCKET|PANE_ID|WINDOW_ID|AUTH_SOCK)=|^(COLOR)?TERM|^TUITEST_"
SHELLS = [
    ("bash", {}),
    ("bash -l", {}),
    ("bash --login", {"ENV": "/nowhere", "HISTFILE": "/dev/null"}),
    ("zsh", {}),
    ("zsh -l", {"ZDOTDIR": "zdot"}),
    ("fish -l", {}),
]


def start_session(box, shell, variables=None, more=""):
    box.write(
        box.root / "config/tuios/config.toml", f'[appearance]\npreferred_shell = "{shell}"\n{more}'
    )
    (box.root / "data/fish/generated_completions").mkdir(parents=True)  # or it reads every manual
    box.run("new", "-d", env=variables)


def status_of(box, command, **params):
    box.call("send-text", text=f"{command}\n")
    return box.call("wait-for", condition="command-end", **params)["exit_code"]


@pytest.mark.parametrize(("shell", "variables"), SHELLS)
def test_a_shell_reads_the_same_files_and_marks_its_commands(box, program, shell, variables):
    name, *arguments = shell.split()
    argv = [program(name), *arguments]
    if "ZDOTDIR" in variables:
        variables = {"ZDOTDIR": str(box.home / "zdot")}
    for file in FILES:
        box.write(box.home / file, f'export READ="$READ {file}"\n')
    box.write(box.root / "config/fish/config.fish", "set -x READ $READ config.fish\n")
    report = (
        f"begin; {STATE[name]}; env | sort; end"
        if name == "fish"
        else f"{{ {STATE[name]}; env | sort; }}"
    )
    report += f" | grep -Ev '{OURS}' >"

    start_session(box, shlex.join(argv), variables)
    assert status_of(box, f"{report}pane; sh -c 'exit 7'") == 7
    plain = box.spawn(argv, env={**variables, "PWD": str(box.cwd)})
    plain.type(f"{report}plain; exit\r")
    plain.wait_for_exit()
    assert "READ=" in (box.cwd / "plain").read_text()
    assert (box.cwd / "pane").read_text() == (box.cwd / "plain").read_text()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_shell_reports_its_folder_and_takes_a_later_agent(box, program, shell):
    box.write(box.home / ".zshrc", "")
    start_session(box, program(shell))
    (box.cwd / "real").mkdir()
    (box.cwd / "100%41 界").symlink_to("real")
    assert status_of(box, "cd 100*; printenv SSH_AUTH_SOCK") == 1
    box.wait_until(lambda: box.call("get-window")["cwd"].endswith("100%41 界"))

    box.client("attach", env={"SSH_AUTH_SOCK": str(box.write("agent", ""))}).wait_for_text(
        "TERMINAL"
    )
    assert status_of(box, "true") == 0
    assert status_of(box, f"test $(readlink $SSH_AUTH_SOCK) = {box.cwd}/agent") == 0


HOOKS = {
    "the statuses of a pipeline": ("bash", "PROMPT_COMMAND='echo $? ${PIPESTATUS[*]} >>seen'"),
    "an exported hook": ("bash", "export PROMPT_COMMAND='echo $? ${PIPESTATUS[*]} >>seen'"),
    "a prompt that is not expanded": (
        "bash",
        "shopt -u promptvars; PROMPT_COMMAND='echo $? ${PIPESTATUS[*]} >>seen'",
    ),
    "a list that is assigned": ("zsh", "f() { echo $? >>seen }; precmd_functions=(f)"),
    "ksh's arrays": ("zsh", "setopt ksh_arrays; f() { echo $? >>seen }; precmd_functions+=(f)"),
}


@pytest.mark.parametrize("case", HOOKS)
def test_the_users_own_prompt_hook_works_as_in_any_terminal(box, program, case):
    shell, rc = HOOKS[case]
    box.write(box.home / f".{shell}rc", f"{rc}\n")
    start_session(box, program(shell))
    assert status_of(box, "false | true | (exit 3)") == 3
    assert status_of(box, "true") == 0
    seen = ["3 1 0 3", "0 0"] if shell == "bash" else ["3", "0"]
    box.wait_until(lambda: (box.cwd / "seen").read_text().splitlines()[1:] == seen)


def test_an_exported_hook_reaches_another_bash_and_works_there(box):
    box.write(box.home / ".bashrc", "export PROMPT_COMMAND='echo hook'\n")
    start_session(box, "bash")
    assert status_of(box, """bash -c 'eval "$PROMPT_COMMAND"' >said 2>&1""") == 0
    assert (box.cwd / "said").read_text() == "hook\n"


def test_the_marks_outlast_reading_bashrc_again(box):
    box.write(box.home / ".bashrc", "PROMPT_COMMAND='history -a' PS1='$ '\n")
    start_session(box, "bash")
    assert status_of(box, ". ~/.bashrc") == 0
    assert status_of(box, "(exit 4)") == 4


def test_an_option_turns_it_off(box):
    start_session(box, "bash", more="shell_integration = false\n")
    box.call("send-text", text="echo o''ver\n")
    box.call("wait-for", condition="window-output", pattern=r"(?m)^over\n\$")
    assert "echo" not in str(box.call("list-commands"))


def test_the_shell_after_a_layouts_command_has_it_and_the_command_is_continued(box):
    job = "import os, signal; os.kill(0, signal.SIGTSTP); print('continued')"
    box.run("new", "-d")
    box.write("job.py", job)
    box.write("job.tape", "Pane 0 0 80 23 job . python3 job.py\nArrange bsp\n")
    box.run("tape", "exec", "job.tape")
    box.call("wait-for", condition="window-output", pattern="continued")
    assert status_of(box, "sh -c 'exit 3'") == 3


def test_a_path_with_spaces_needs_no_quotes(box, program):
    shell = box.cwd / "my shells/bash"
    shell.parent.mkdir()
    shell.symlink_to(program("bash"))
    start_session(box, shell)
    assert status_of(box, f'test "$0" = "{shell}"') == 0


def test_on_macos_a_bare_shell_is_a_login_shell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert shells.with_default_arguments(["/bin/zsh"]) == ["/bin/zsh", "-l"]
    for argv in (["/bin/zsh", "-i"], ["python3"]):
        assert shells.with_default_arguments(argv) == argv
    assert shells.integrated(["/bin/bash", "-l"], {}).argv == ["/bin/bash", "-l"]
