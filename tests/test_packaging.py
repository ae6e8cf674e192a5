"""pip compiles the core in an environment of its own, which `make` never makes."""

import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
# These come with mypy.
GIVEN = {"tuios_py", "mypy_extensions", *sys.stdlib_module_names}


def test_all_that_the_core_imports_is_there_when_pip_builds_it():
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    names = {re.split("[<>=]", each)[0] for each in requirements}
    sources = [path for name in ("vt", "paint") for path in (ROOT / "tuios_py" / name).glob("*.py")]
    text = "\n".join(path.read_text() for path in sources)
    imported = set(re.findall(r"^(?:from|import) (\w+)", text, re.MULTILINE))
    assert "librt" in imported
    assert imported - GIVEN <= names
