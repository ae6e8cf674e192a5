"""How each real agent is pointed at the mock model, in a scratch home."""

import json
from typing import NamedTuple


class Setup(NamedTuple):
    harness: str
    command: str
    files: dict[str, str]
    """Under the sandbox's root."""
    variables: dict[str, str]
    ready: str
    """What it shows once it takes a prompt."""
    resumed: str = "Shall I"
    resumed_without_id: str = "Shall I"
    trusting: str = ""
    """The flag with which it runs hooks that nobody has reviewed."""


def setups(url, folder):
    """`folder` is the one that the agents work in."""
    codex = f"""\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
[projects."{folder}"]
trust_level = "trusted"
"""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "none"},
        "models": {"mock": {}},
    }
    opencode = {"model": "mock/mock", "provider": {"mock": provider}, "permission": {"bash": "ask"}}
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
    }
    aider = "check-update: false\nanalytics-disable: true\nshow-release-notes: false\ngit: false\n"
    return {
        "aider": Setup(
            "aider",
            "aider --model openai/mock --no-show-model-warnings",
            {"home/.aider.conf.yml": aider},
            {
                "OPENAI_API_BASE": f"{url}/v1",
                "OPENAI_API_KEY": "none",
                "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            },
            "── >",
            resumed_without_id="Restored previous",
        ),
        "codex": Setup(
            "codex",
            "codex -a on-request",
            {"home/.codex/config.toml": codex},
            {},
            "Ask Codex",
            resumed_without_id="please-act",
            trusting=" --dangerously-bypass-hook-trust",
        ),
        "gemini": Setup(
            "gemini-cli",
            "gemini -m gemini-2.5-flash",
            {"home/.gemini/settings.json": json.dumps(gemini)},
            {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": url},
            "Type your message",
        ),
        "opencode": Setup(
            "opencode",
            "opencode --log-level ERROR",
            {"config/opencode/opencode.json": json.dumps(opencode)},
            {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"},
            "Ask anything",
        ),
    }
