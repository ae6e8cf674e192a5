"""Compile the core with mypyc. All other packaging is in pyproject.toml."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from mypyc.build import mypycify
from setuptools import find_packages, setup

CORE_PACKAGES = ["tuios_py/vt", "tuios_py/paint"]
# msgspec reads the annotations of all but the first, which compiling would erase.
INTERPRETED = ["__init__.py", "events.py", "saved.py", "saving.py"]


def can_compile() -> bool:
    """Whether this machine has a C compiler and Python's headers."""
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    probe = [*compiler, "-I", sysconfig.get_path("include"), "-fsyntax-only", "-x", "c", "-"]
    try:
        subprocess.run(probe, input=b"#include <Python.h>\n", capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        print("No C compiler or no Python headers: the core will be slow.", file=sys.stderr)
        return False
    return True


core = sorted(
    str(source)
    for package in CORE_PACKAGES
    for source in Path(package).rglob("*.py")
    if source.name not in INTERPRETED
)

# One group with hidden symbols, so that calls between the modules are C calls and can be inlined.
extensions = (
    mypycify(["--config-file=", *core], group_name="tuios_py.core", debug_level="0")
    if can_compile()
    else []
)
for extension in extensions:
    extension.extra_compile_args.append("-fvisibility=hidden")

setup(
    packages=[
        *find_packages(include=["tuios_py*"]),
        *(f"tuios_py.{name}" for name in find_packages(include=["e2e*"])),
        "tuios_py.themes",
    ],
    ext_modules=extensions,
)
