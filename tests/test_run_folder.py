"""Storing and reading runs."""

import math
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nndoctor.diagnosis.report import diagnose
from nndoctor.errors import NndoctorError
from nndoctor.evidence.reader import RunReader, find_run
from nndoctor.evidence.writer import RunWriter, create_run_folder
from nndoctor.recording.curves import CurveLog
from nndoctor.recording.sampler import Sampler

FORMAT_1 = Path(__file__).with_name("format_1")


def test_a_run_of_format_1_opens_whole():
    reader = RunReader(FORMAT_1)
    report = diagnose(reader)

    lines = sum(len(path.read_text().splitlines()) - 1 for path in FORMAT_1.glob("*.jsonl"))
    assert sum(map(len, reader.records.values())) == lines
    assert (report.outcome, report.steps, report.gaps) == ("finished", 12, [])
    assert (report.findings[0].rule, report.findings[0].sites[0].line) == ("activation-applied-twice", 6)


@given(share=st.floats(0, 1))
def test_a_file_cut_at_any_byte_opens_and_is_read_on_when_it_grows(tmp_path_factory, share):
    folder = Path(shutil.copytree(FORMAT_1, tmp_path_factory.mktemp("run") / "copy"))
    (path,) = folder.glob("process-*")
    whole = path.read_bytes()
    path.write_bytes(whole[: int(share * len(whole))])
    reader = RunReader(folder)

    assert not diagnose(reader).rules("crashed")
    path.write_bytes(whole)
    assert diagnose(reader).findings == diagnose(RunReader(FORMAT_1)).findings


@pytest.mark.parametrize(
    "line", [b"\xff\xfe", b"[1]", b"7", b'{"type": "Losses"}', b'{"type": "os.system"}', b"[" * 9999]
)
def test_a_damaged_line_is_named_and_the_rest_is_read(tmp_path, line):
    folder = Path(shutil.copytree(FORMAT_1, tmp_path / "copy"))
    (path,) = folder.glob("process-*")
    path.write_bytes(line + b"\n" + path.read_bytes())

    report = diagnose(RunReader(folder))

    assert (report.steps, len(report.gaps)) == (12, 1)
    assert f"a damaged line of {path.name}" in report.gaps[0].reason


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "process-1.jsonl").write_text('{"format": 2}\n')

    with pytest.raises(NndoctorError, match="has format 2"):
        RunReader(tmp_path).refresh()


def test_runs_in_one_second_get_their_own_folders_and_the_last_is_the_latest(tmp_path):
    with pytest.raises(NndoctorError, match="no run to report"):
        find_run(None, tmp_path)
    folders = [create_run_folder(tmp_path) for _ in range(12)]
    for folder in folders:
        RunWriter(folder, "launch").close()

    assert len(set(folders)) == 12
    assert find_run(None, tmp_path) == folders[-1]
    assert find_run(Path(folders[3].name), tmp_path) == folders[3]


def test_a_million_steps_leave_few_points_and_samples_and_keep_the_first_nan():
    written, sampled = [], []
    curves, sampler = CurveLog(written.append), Sampler(budget=0)
    for step in range(1, 1_000_001):
        curves.add(1, step, 1.0 if step < 987_654 else math.nan)
        sampled += [step] * sampler.due
        sampler.advance(len(sampled), lambda: 1)
    curves.flush()

    (losses,) = written
    assert len(losses.steps) < 16_000
    assert max(step for step, value in zip(losses.steps, losses.values, strict=True) if value == 1) == 987_653
    # Each sample is charged a whole second here, so the budget is always spent.
    assert sampled[:3] == [1, 2, 3]
    assert len(sampled) < 40
    assert sampled[-1] > 600_000


def test_a_report_is_printed_in_a_locale_without_its_characters(project):
    project.env["PYTHONIOENCODING"] = "ascii"

    assert "FAULT  activation-applied-twice" in project.nndoctor("report", str(FORMAT_1)).stdout
