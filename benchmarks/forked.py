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

    def __init__(self, stack):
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

    def run(self, source, *, watched=True, keep=None, env=None):
        """A dict of the program's `output`, its `errors`, and if it was watched, its `report`."""
        job = {"source": source, "watched": watched, "keep": keep and str(keep), "env": env or {}}
        print(json.dumps(job), file=self._server.stdin, flush=True)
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
    run = None
    try:
        with nndoctor.watch(folder=job["keep"], quiet=True) if job["watched"] else contextlib.nullcontext() as run:
            runpy.run_path(str(program), run_name="__main__")
    except Exception:
        traceback.print_exc()
    if run:
        Path("report").write_text(run.to_json())


def _serve(framework):
    lazily_imported = ["torch._dynamo"] if "torch" in (framework, os.environ["KERAS_BACKEND"]) else []
    for name in (framework, *lazily_imported, "sklearn.datasets", "sklearn.model_selection", "nndoctor.api"):
        importlib.import_module(name)
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as folder:
            child = multiprocessing.get_context("fork").Process(target=_run, args=(json.loads(line), folder))
            child.start()
            child.join(SECONDS)
            child.kill()
            result = {name: Path(folder, name).read_text().replace(folder, ".") for name in ("output", "errors")}
            report = Path(folder, "report")
            print(
                json.dumps(result | {"report": json.loads(report.read_text()) if report.exists() else None}), flush=True
            )


if __name__ == "__main__":
    _serve(sys.argv[1])
