"""Running many small programs quickly: a framework is imported once, and each program gets a fork of that process."""

import contextlib
import importlib
import json
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

STACKS = ("torch", "keras-tensorflow", "keras-jax", "keras-torch")
SECONDS = 300


class Runner:
    """Runs programs on one of `STACKS`, one at a time."""

    def __init__(self, stack, *, steady=False):
        """With `steady`, samples never wait for the time budget, so they fall on the same steps on any machine."""
        self._steady = steady
        framework, _, backend = stack.partition("-")
        environment = {
            "KERAS_BACKEND": backend,
            "OMP_NUM_THREADS": "1",
            "NNDOCTOR_STRICT": "1",
            "TF_CPP_MIN_LOG_LEVEL": "2",
        }
        self._server = subprocess.Popen(
            [sys.executable, __file__, framework],
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, source, *, watched=True, check=False, probe_seconds=None, keep=None, env=None):
        """A dict of the program's `output`, its `errors`, and if it was watched, its `report`.

        With `check` it is cut short and probed as by `nndoctor check`, though without the guard.
        """
        job = {
            "source": source,
            "watched": watched,
            "check": check,
            "probe_seconds": probe_seconds,
            "keep": keep and str(keep),
            "env": env or {},
        }
        print(json.dumps(job | {"steady": self._steady}), file=self._server.stdin, flush=True)
        return json.loads(self._server.stdout.readline())

    def close(self):
        self._server.communicate()


def _run(job, folder):
    import nndoctor

    os.chdir(folder)
    os.environ.update(job["env"])
    for descriptor, name in ((1, "output"), (2, "errors")):
        os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT), descriptor)
    program = Path("train.py").resolve()
    program.write_text(job["source"])
    if job["steady"]:
        Path("pyproject.toml").write_text("[tool.nndoctor]\nbudget = 1.0\n")
    if job["check"]:
        return _check(program, Path(job["ledger"]), job["probe_seconds"])
    run = None
    try:
        with nndoctor.watch(folder=job["keep"], quiet=True) if job["watched"] else contextlib.nullcontext() as run:
            runpy.run_path(str(program), run_name="__main__")
    except Exception:
        traceback.print_exc()
    if run:
        Path("report").write_text(run.to_json())
    return None


def _check(program, run_folder, probe_seconds):
    from nndoctor.launch.checked import CheckedProcess
    from nndoctor.recording.checking import BUDGET

    process = CheckedProcess(
        run_folder, BUDGET, json.dumps({"steps": 1000, "seconds": 60, "probe_seconds": probe_seconds})
    )
    process.session.follow_imports()
    try:
        runpy.run_path(str(program), run_name="__main__")
    except Exception as error:
        traceback.print_exc()
        sys.last_value = error
    process.finish()
    sys.exit(hasattr(sys, "last_value"))


def _serve(framework):
    lazily_imported = ["torch._dynamo"] if "torch" in (framework, os.environ["KERAS_BACKEND"]) else []
    for name in (framework, *lazily_imported, "sklearn.datasets", "sklearn.model_selection", "nndoctor.api"):
        importlib.import_module(name)
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(_fork(json.loads(line), folder)), flush=True)


def _fork(job, folder):
    from nndoctor.diagnosis.report import diagnose
    from nndoctor.evidence.ledger import Ledger
    from nndoctor.reports.as_json import render_json

    ledger = job["check"] and Ledger(Path(job["keep"] or Path(folder, "runs")), ["train.py"])
    job["ledger"], report = ledger and ledger.folder, Path(folder, "report")
    child = multiprocessing.get_context("fork").Process(target=_run, args=(job, folder))
    child.start()
    child.join(SECONDS)
    child.kill()
    if ledger:
        ledger.close(-9 if child.exitcode is None else child.exitcode, 0)
        report.write_text(render_json(diagnose(ledger.reader)))
    result = {name: Path(folder, name).read_text().replace(folder, ".") for name in ("output", "errors")}
    return result | {"report": json.loads(report.read_text()) if report.exists() else None}


if __name__ == "__main__":
    _serve(sys.argv[1])
