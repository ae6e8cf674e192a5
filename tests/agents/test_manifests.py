"""Recognising agents, resuming them, and reading manifests."""

import shlex

import pytest

from tuios_py.agents.detection import Found, Process, judge
from tuios_py.agents.manifests import Library, read_manifest
from tuios_py.agents.resuming import conversation_of
from tuios_py.config.files import FileError


@pytest.fixture
def known(monkeypatch, tmp_path):
    monkeypatch.setenv("TUIOS_HARNESS_DIR", str(tmp_path))
    library = Library()
    assert library.current() and not library.problems
    return library


def process(line, comm="", exe="/usr/bin/other"):
    argv = shlex.split(line)
    return Process(2**30, comm or argv[0].rpartition("/")[2], argv, exe)


PROCESSES = [
    (process("2.1.9", exe="/home/u/.local/share/claude/versions/2.1.9"), "claude-code"),
    (process("node /lib/node_modules/@anthropic-ai/claude-code/cli.js"), "claude-code"),
    (process("/nix/store/x/bin/.claude-wrapped"), "claude-code"),
    (process("node --no-warnings /usr/bin/gemini", "MainThread"), "gemini-cli"),
    (process("npx -y @openai/codex@latest"), "codex"),
    (process("pnpm dlx opencode-ai@1.2"), "opencode"),
    (process("python3.13 -m aider"), "aider"),
    (process("uv tool run aider-chat"), "aider"),
    (process("node /home/u/.amp/bin/amp"), "amp"),
    (process("qwen"), None),
    (process("tail -f opencode/main.go"), None),
    (process("vim claude"), None),
    (process("sh -c claude"), None),
    (process("python3 train.py codex"), None),
    (process("node /src/not-opencode-ai/index.js"), None),
]


def test_processes_are_recognised(known):
    for each, expected in PROCESSES:
        found = (id for id, m in known.current().items() if judge(m.detect, each)[0])
        assert next(found, None) == expected, each


RESUMED = [
    (
        "claude-code",
        "claude -c --add-dir a b --verbose hi",
        "claude --resume --add-dir a b --verbose",
    ),
    ("claude-code", "claude --resume=7 --model=x -- -hi", "claude --resume 7 --model=x"),
    ("codex", "node /bin/codex resume 7 -c a=b go", "node /bin/codex resume 7 -c a=b"),
    ("gemini-cli", "gemini -i 'do it' -y", "gemini --resume latest -y"),
    ("aider", "aider --model m a.py -m hi", "aider --restore-chat-history --model m a.py"),
    ("aider", "aider --restore-chat-history", "aider --restore-chat-history"),
    ("copilot", "copilot --resume=7", "copilot --resume=7"),
]


def test_flags_are_kept_and_prompts_are_not(known):
    for id, line, expected in RESUMED:
        found = Found(known.current()[id], process(line), process(line))
        assert shlex.join(conversation_of(found).command) == expected


def test_an_agent_never_comes_back_without_its_wrapper(known):
    claude, inner = known.current()["claude-code"], process("claude --verbose")
    boxed = conversation_of(Found(claude, inner, process("bwrap --ro-bind / / claude --verbose")))
    assert shlex.join(boxed.command) == "bwrap --ro-bind / / claude --resume --verbose"
    assert conversation_of(Found(claude, inner, process("make agent"))) is None


HEAD = 'schema_version = 1\nid = "codex"\n[detect]\ncomm = ["other"]\n'


def test_a_users_file_replaces_a_bundled_one_whole(known, tmp_path):
    (tmp_path / "x.toml").write_text(f'{HEAD}[transcript]\nreader = "claude-code-jsonl"\n')
    assert not known.current()["codex"].screen.rule
    (tmp_path / "x.toml").unlink()
    assert known.current()["codex"].screen.rule


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (HEAD.replace("other", "pi"), "needs [detect.require]"),
        (HEAD.replace("= 1", "= 2"), "schema_version"),
        (f'{HEAD}[[screen.rule]]\nstate = "idle"', "needs one of all, any and regex"),
        (f'{HEAD}[[screen.rule]]\nstate = "idle"\nregex = ["("]', "bad regex"),
        (f"{HEAD}comm =", ":5: not valid TOML"),
    ],
)
def test_a_bad_manifest_says_what_is_wrong(tmp_path, text, complaint):
    (tmp_path / "x.toml").write_text(text)
    with pytest.raises(FileError) as caught:
        read_manifest(tmp_path / "x.toml")
    assert complaint in str(caught.value)
