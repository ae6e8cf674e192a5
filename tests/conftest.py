import os
import shutil
from pathlib import Path

import pytest
from tuios_py.e2e.sandbox import Sandbox

import tuios_py


def pytest_sessionstart():
    """A compiled module shadows its source, so a stale one would test yesterday's code."""
    for compiled in Path(tuios_py.__file__).parent.glob("*/**/*.so"):
        source = compiled.with_name(compiled.name.partition(".")[0] + ".py")
        if not source.exists() or source.stat().st_mtime > compiled.stat().st_mtime:
            raise pytest.UsageError(f"{source} changed after it was compiled. Run: make build")


@pytest.fixture
def program():
    """Find a program that a test drives. Without it a user's run skips, and CI fails."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"this test drives {name}, which is not installed")
        return path

    return find


@pytest.fixture
def public_data():
    """The folder of third-party test data, which the repository does not carry."""
    folder = os.environ.get("TUIOS_TEST_DATA")
    if not folder:
        pytest.skip("set TUIOS_TEST_DATA to a folder of public test data to run this")
    return Path(folder)


@pytest.fixture
def box():
    """A private home and daemon. Leaving it fails the test if the daemon logged a traceback."""
    with Sandbox() as sandbox:
        yield sandbox
