import pytest

from tuios_py.config.paths import config_path
from tuios_py.config.settings import load_settings


@pytest.fixture(autouse=True)
def config_file(tmp_path, monkeypatch):
    """Where config.toml would be, in an empty folder of this test's own."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    config_path().parent.mkdir()
    return config_path()


@pytest.fixture
def load(config_file):
    """Save a config.toml and load it."""

    def load(content, **keywords):
        config_file.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(**keywords)

    return load


@pytest.fixture
def told(config_file):
    """The problems of some settings as a user reads them, without the folder."""
    return lambda settings: [
        str(problem).replace(f"{config_file.parent}/", "") for problem in settings.problems
    ]
