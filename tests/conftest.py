import os
import subprocess
import sys
import textwrap

import pytest
from forked import Runner


@pytest.fixture(scope="session")
def runner():
    """`runner(stack)` runs programs in forks of one process that has imported the framework."""
    runners = {}

    def get(stack):
        runners[stack] = runners.get(stack) or Runner(stack, steady=True)
        return runners[stack]

    yield get
    for each in runners.values():
        each.close()


@pytest.fixture
def diagnose(runner):
    """Watch a program to its end, and give the JSON report."""

    def run(*parts, stack="torch", outcome="finished"):
        result = runner(stack).run("".join(map(textwrap.dedent, parts)))
        assert result["report"], result["errors"]
        assert result["report"]["outcome"] == outcome, result["errors"]
        return result["report"]

    return run


class Project:
    """A user's folder, and the real command line run in it."""

    def __init__(self, folder):
        self.folder = folder
        self.env = os.environ | {"NNDOCTOR_STRICT": "1", "OMP_NUM_THREADS": "1", "COLUMNS": "400"}

    def write(self, *parts, name="train.py"):
        (self.folder / name).write_text("".join(map(textwrap.dedent, parts)))

    def start(self, *words, **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, *words], cwd=self.folder, env=self.env, text=True, **streams | options)

    def python(self, *words, stdin=""):
        with self.start(*words) as process:
            output, errors = process.communicate(stdin, timeout=200)
        return subprocess.CompletedProcess(words, process.returncode, output, errors)

    def nndoctor(self, *words, stdin=""):
        return self.python("-m", "nndoctor", *words, stdin=stdin)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
