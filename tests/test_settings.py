"""`[tool.nndoctor]`."""

import pytest

from nndoctor.errors import NndoctorError
from nndoctor.settings import Settings, load_settings

TABLE = '[tool.nndoctor]\nignore = ["overfitting"]\nfail-on = "suspect"\nfolder = "runs"\n'


@pytest.mark.parametrize("saved", [TABLE, "\ufeff" + TABLE, TABLE.replace("\n", "\r\n")])
def test_the_nearest_table_applies_however_it_was_saved(tmp_path, saved):
    (tmp_path / "pyproject.toml").write_bytes(saved.encode())
    (tmp_path / "package").mkdir()
    (tmp_path / "package/pyproject.toml").write_text("[project]\n")

    assert load_settings(tmp_path / "package") == Settings(("overfitting",), "suspect", folder=str(tmp_path / "runs"))


@pytest.mark.parametrize(
    ("line", "named"),
    [("ignores = []", "ignores"), ('fail-on = "error"', "fail-on"), ("budget = 5", "budget"), ("a b", "line 2")],
)
def test_a_mistake_is_named_with_its_file(tmp_path, line, named):
    (tmp_path / "pyproject.toml").write_text(f"[tool.nndoctor]\n{line}\n")

    with pytest.raises(NndoctorError, match=rf"pyproject\.toml.*{named}"):
        load_settings(tmp_path)
