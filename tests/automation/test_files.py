import json
import os
from pathlib import Path

import pytest

from tuios_py.automation import layout, trust
from tuios_py.automation.library import LAYOUTS, read_layout
from tuios_py.config.files import FileError
from tuios_py.errors import TuiosError

FIXTURE = Path(__file__).parent / "layouts/version-2.json"


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


def test_version_2_is_read_and_written_unchanged():
    template = read_layout(FIXTURE)
    assert [slot.argv() for slot in template.slots] == [
        [],
        ["sleep", "600"],
        ["sh", "-c", "echo 'a  b' | cat"],
    ]
    assert json.loads(layout.encode(template)) == json.loads(FIXTURE.read_bytes())


def test_a_layout_as_editors_save_it(tmp_path):
    text = (
        FIXTURE.read_text("utf-8")
        .replace('"auto_tiling"', '"description": null, "Auto_Tiling"')
        .rstrip()
    )
    (file := tmp_path / "l.json").write_text(text, "utf-8-sig", newline="\r\n")
    assert read_layout(file) == read_layout(FIXTURE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 3, "windows": 1}', "its version is 3"),
        ('{\n\n"windows": [],}', "l.json:3: not valid JSON"),
        ('{"auto_tiling": True}', "Write true, false or null"),
        ("{'windows': []}", "double quotes"),
        ('{"windows": [] // none\n}', "no comments"),
        ('{"name": "a" "windows": []}', r"delimiter. See column 14.$"),
        (" \n", "l.json: it is empty"),
        ('{"name": “a”}', "Use straight quotes"),
        ('{"windows": [{"x": 0}]}', "missing required field `y`"),
        ('{"colors": {}}', "not a layout template"),
        ("[" * 100_000, "not a layout template"),
    ],
    ids=range(11),
)
def test_a_bad_layout(text, message):
    with pytest.raises(FileError, match=message):
        layout.decode(text, Path("l.json"))


def test_a_layout_mode_counts_in_any_case():
    template = layout.decode('{"layout_mode": "Master-Stack", "windows": []}', Path("l.json"))
    assert template.layout_mode == "master-stack"


def test_a_name_stays_in_its_folder():
    assert LAYOUTS.file_for("../my work/x") == LAYOUTS.folder() / "__my_work_x.json"
    with pytest.raises(TuiosError, match="cannot name"):
        LAYOUTS.file_for("a\nb")


def project(folder, text="Run 'make'\n"):
    folder.mkdir(exist_ok=True, mode=0o755)
    (file := folder / ".tuios.tape").write_text(text)
    file.chmod(0o644)
    return trust.read_project_tape(folder)


def test_trust_is_bound_to_path_and_content(tmp_path):
    trust.decide(project(tmp_path / "a"), trusted=True)
    (tmp_path / "link").symlink_to("a")
    assert trust.standing_of(trust.read_project_tape(tmp_path / "link")) == "trusted"
    assert trust.standing_of(project(tmp_path / "b")) == "new"
    assert trust.standing_of(project(tmp_path / "a", "Run 'make' \n")) == "changed"
    trust.decide(project(tmp_path / "a"), trusted=False)
    assert trust.standing_of(project(tmp_path / "a", "Enter\n")) == "denied"
    assert (tmp_path / "data/tuios/tape-trust.toml").stat().st_mode & 0o777 == 0o600


def test_a_link_to_a_trusted_tape_does_not_lend_its_trust_to_another_folder(tmp_path):
    trust.decide(project(tmp_path / "a"), trusted=True)
    (tmp_path / "b").mkdir(0o755)
    (tmp_path / "b/.tuios.tape").symlink_to("../a/.tuios.tape")
    with pytest.raises(FileError, match="not a regular file"):
        trust.read_project_tape(tmp_path / "b")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.chmod(0o664), "others can write"),
        (lambda file: file.parent.chmod(0o777), "anyone can write"),
        (lambda file: file.write_text("#" * 65537), "at most 64 KiB"),
        (lambda file: (file.unlink(), os.mkfifo(file)), "not a regular file"),
    ],
    ids=range(4),
)
def test_a_project_tape_is_refused(tmp_path, spoil, message):
    spoil(project(tmp_path / "a").file)
    with pytest.raises(FileError, match=message):
        trust.read_project_tape(tmp_path / "a")
