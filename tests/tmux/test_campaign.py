"""A sample of `make tmux-diff`, and that it can notice a fault."""

import string
import subprocess

from tools.tmux_diff.campaign import Campaign
from tools.tmux_diff.subjects import both
from tuios_py.tmux.commands import panes
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.syntax import SIGNATURES, read_command


def test_a_sample_agrees_and_a_planted_fault_is_shrunk(recent, monkeypatch):
    with both(recent("tmux")) as subjects:
        campaign = Campaign(*subjects)
        assert [str(found) for seed in range(20) if (found := campaign.try_seed(seed, 10))] == []
        assert campaign.counts["steps"] > 150

        share = panes._share
        monkeypatch.setattr(panes, "_share", lambda *given: share(*given) | {"size": "10"})
        failure = next(filter(None, (campaign.try_seed(seed, 10) for seed in range(20))))
        assert failure.aspect == "geometry"
        steps = failure.steps
        assert not any(campaign.replay(steps[:n] + steps[n + 1 :]) for n in range(1, len(steps)))


def test_every_command_has_the_flags_that_tmux_gives_it(box, recent):
    """tmux only parses these lines, and says what is wrong with each."""
    lines = [f"{name} -{flag}" for name in SIGNATURES for flag in string.ascii_letters + "12"]
    theirs = []
    for start in range(0, len(lines), 500):
        script = "".join(
            f"if -F 1 'bind -T t x {{ {line} }}'\n" for line in lines[start : start + 500]
        )
        command = [recent("tmux"), "-f", "/dev/null", "-S", box.root / f"s{start}", "start", ";"]
        done = subprocess.run(
            [*command, "source", box.write("lines", script)],
            env=box.env,
            capture_output=True,
            text=True,
        )
        theirs += [
            line[line.index("command ") :] for line in (done.stdout + done.stderr).splitlines()
        ]
    ours = []
    for line in lines:
        try:
            read_command(line.split())
        except TmuxError as error:
            ours.append(str(error))
    assert set(ours) ^ set(theirs) == set()
