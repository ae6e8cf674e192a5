"""The examples of docs/automation.md, run as they stand."""

import json
import re
import subprocess
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/automation.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples(box):
    for tape in blocks("tape"):
        box.write(tape.split("\n")[0].removeprefix("# "), tape)
    examples = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("console")), re.MULTILINE)
    assert len(examples) > 10
    for command, output in examples:
        ran = subprocess.run(
            command,
            shell=True,
            env=box.env,
            cwd=box.cwd,
            capture_output=True,
            text=True,
            timeout=30,
        )
        assert (ran.returncode, ran.stdout, ran.stderr) == (0, output, ""), command

    box.write(box.root / "config/tuios/layouts/example.json", *blocks("json"))
    box.run("layout", "load", "-s", "copy", "example")
    box.wait_until(lambda: "READY" in box.run("capture-pane", "-s", "copy", "-w", "3").stdout)

    assert "not trusted" in box.run("tape", "exec", ".tuios.tape", code=1).stderr
    assert box.run("tape", "validate", ".tuios.tape").stderr == ""
    box.run("tape", "exec", "-s", "work", "-", input=blocks("tape")[1])
    window = json.loads(box.run("run-command", "-s", "work", "--json", "GetWindow").stdout)
    assert (window["success"], window["custom_name"], window["workspace"]) == (True, "editor", 2)


def test_saved_tapes_need_no_daemon(box):
    folder = Path(box.run("tape", "dir").stdout.strip())
    file = box.write(folder / "my_demo.tape", "Enter\nTab\n")
    assert re.fullmatch(r"my_demo .* 2 lines\n", box.run("tape", "list").stdout)
    assert box.run("tape", "validate", "my demo").stdout.endswith("is valid: 2 commands\n")
    box.run("tape", "exec", "my_demo", code=3)
    assert "Did you mean 'my_demo'?" in box.run("tape", "delete", "mydemo", code=1).stderr
    box.run("tape", "delete", "my_demo.tape")
    assert not file.exists()
    assert "NewWindow [NAME] [ARGV...]" in box.run("run-command", "--list").stdout
