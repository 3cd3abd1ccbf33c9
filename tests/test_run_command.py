"""`nndoctor run` as a user calls it, with all that can go wrong."""

import json
import os
import signal
import stat
import subprocess
import sys

import pytest
from programs import QUICK_FAULTY, alarms


def run(project, *words):
    result = project.nndoctor("run", "--json", "report.json", *words)
    return result, json.loads((project.folder / "report.json").read_text(), parse_constant=pytest.fail)


def test_the_finding_is_printed_stored_and_private(project):
    project.write(QUICK_FAULTY, "train(10)\nprint('done')")

    result, report = run(project, "train.py")

    assert (result.returncode, result.stdout) == (0, "done\n")
    assert "\nFAULT  activation-applied-twice  train.py:4, from step 1\n" in result.stderr
    assert "4 │ model = torch.nn.Sequential(" in result.stderr
    assert (report["schema"], report["outcome"], report["steps"]) == (1, "finished", 10)
    assert json.loads(project.nndoctor("report", "--format", "json").stdout) == report
    assert "activation-applied-twice" in project.nndoctor("report", report["run"]).stdout
    (folder,) = (project.folder / ".nndoctor").iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    subprocess.run(["git", "init", "-q"], cwd=project.folder, check=True)
    untracked = subprocess.check_output(["git", "status", "--porcelain"], cwd=project.folder, text=True)
    assert untracked.split() == ["??", "report.json", "??", "train.py"]


def test_the_program_sees_what_it_would_without_us(project):
    (project.folder / "site").mkdir()
    project.write("import builtins\nbuiltins.customised = True", name="site/sitecustomize.py")
    project.env["PYTHONPATH"] = str(project.folder / "site")
    project.write("""
        import signal, sys
        print(sys.argv, __name__, sys.path, input(), customised, signal.getsignal(signal.SIGINT))
        print({"torch", "keras", "numpy"} & set(sys.modules))
    """)

    for words in (["train.py", "--json", "a b", "--", "-m"], ["-m", "train", "--notes", "--", "x"]):
        plain = project.python(*words, stdin="typed")
        assert "typed True" in plain.stdout
        assert project.nndoctor("run", *words, stdin="typed").stdout == plain.stdout


def test_any_command_after_two_dashes_is_watched(project):
    project.write(QUICK_FAULTY, "import os\nos.chdir('/')\ntrain(5)")

    result, report = run(project, "--fail-on", "fault", "--", "sh", "-c", f"'{sys.executable}' train.py")

    assert (result.returncode, alarms(report)) == (1, ["activation-applied-twice"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.py"], "cannot run 'missing.py': no such file"),
        (["--", "no-such-launcher"], "no such command"),
        (["sh", "go.sh"], "write `nndoctor run -- sh ...`"),
        ([], "name the program"),
        (["--ignore", "graph-cutt", "train.py"], "Did you mean graph-cut?"),
        (["--json", "train.py", "train.py"], "will not replace train.py"),
    ],
)
def test_wrong_usage_is_named_and_nothing_runs(project, words, message):
    project.write("print('ran')")

    result = project.nndoctor("run", *words)

    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert [path.name for path in project.folder.iterdir()] == ["train.py"]


@pytest.mark.parametrize(("source", "message"), [("print(1)", "-I, -E or -S"), ("import torch", "imported PyTorch")])
def test_a_program_that_never_trains(project, source, message):
    project.write(source)

    result, report = run(project, "train.py")

    assert (result.returncode, report["outcome"]) == (0, "no-training")
    assert message in result.stderr
    assert set(report["rules"].values()) == {"not checked"}


@pytest.mark.parametrize(
    ("ending", "steps", "message"),
    [
        ("open('nowhere')", 0, "crashed with FileNotFoundError at train.py:13, before any training"),
        ("train(1)\nx = x[:, :3]\ntrain(1)", 1, "crashed with RuntimeError at train.py:9, after 1 step"),
        ("train(1)\ny = y[:3]\ntrain(1)", 1, "crashed with ValueError at train.py:9, after 1 step"),
        ("train(7)\n1 / 0", 7, "crashed with ZeroDivisionError at train.py:14, after 7 steps"),
        ("train(7)\nraise SystemExit(1)", 7, "ended with exit status 1 after 7 steps"),
    ],
)
def test_a_crash_keeps_its_traceback_and_status(project, ending, steps, message):
    project.write(QUICK_FAULTY, ending)
    project.write("[tool.nndoctor]\nalerts = false", name="pyproject.toml")
    plain = project.python("train.py")

    result, report = run(project, "train.py")

    assert result.returncode == plain.returncode == 1
    assert result.stderr.startswith(plain.stderr)
    assert message in result.stderr
    assert (report["outcome"], report["steps"]) == ("crashed", steps)
    assert alarms(report) == ["activation-applied-twice"][:steps]


ENDLESS = """
import os, time
try:
    train(5)
    print(os.getpid(), flush=True)
    while True:
        train(1)
        time.sleep(0.01)
finally:
    time.sleep(1)
    print("cleaned up")
"""


@pytest.mark.parametrize(
    ("send", "number", "outcome", "message"),
    [
        (lambda ours, _, number: os.killpg(ours, number), signal.SIGINT, "stopped", "was interrupted after"),
        (lambda ours, _, number: os.kill(ours, number), signal.SIGINT, "stopped", "was interrupted after"),
        (lambda ours, _, number: os.kill(ours, number), signal.SIGTERM, "killed", "killed by SIGTERM after"),
        (lambda _, its, number: os.kill(its, number), signal.SIGKILL, "killed", "killed by SIGKILL after"),
    ],
    ids=["Ctrl-C", "interrupt for us alone", "terminate", "kill -9"],
)
def test_a_signal_arrives_once_and_the_report_follows(project, send, number, outcome, message):
    project.write(QUICK_FAULTY, ENDLESS)
    words = ("-m", "nndoctor", "run", "--json", "report.json", "train.py")
    # A test runner that was started in the background ignores Ctrl-C, and would pass that on.
    with project.start(
        *words, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        child = int(process.stdout.readline())
        alert = process.stderr.readline()
        running = json.loads(project.nndoctor("report", "--format", "json").stdout)
        send(process.pid, child, number)
        output, errors = process.communicate(timeout=60)

    assert alert == "nndoctor: FAULT  activation-applied-twice  train.py:4, from step 1\n"
    assert alert not in errors
    assert (running["running"], alarms(running)) == (True, ["activation-applied-twice"])
    assert process.returncode == -number
    assert output == ("cleaned up\n" if number == signal.SIGINT else "")
    assert message in errors
    report = json.loads((project.folder / "report.json").read_text())
    assert (report["outcome"], alarms(report)) == (outcome, ["activation-applied-twice"])


def test_folders_that_cannot_be_written(project):
    # A file in the way stops root as well, which permissions do not.
    project.write("", name=".nndoctor")
    project.write(QUICK_FAULTY, "train(5)\nprint('done')")
    project.env["TMPDIR"] = str(project.folder)

    result = project.nndoctor("run", "--json", ".nndoctor/report.json", "train.py")

    assert (result.returncode, result.stdout) == (0, "done\n")
    assert "cannot write to .nndoctor (File exists), so this run is kept in" in result.stderr
    assert "cannot write .nndoctor/report.json" in result.stderr
    assert "FAULT  activation-applied-twice" in result.stderr


def test_a_forked_child_that_trains_is_watched(project):
    project.write(QUICK_FAULTY, "import multiprocessing\nmultiprocessing.Process(target=train, args=(9,)).start()")

    _, report = run(project, "train.py")

    assert (report["steps"], alarms(report)) == (9, ["activation-applied-twice"])


@pytest.mark.parametrize("backend", ["tensorflow", "jax", "torch"])
def test_the_program_still_chooses_its_keras_backend(project, backend):
    project.env["KERAS_BACKEND"] = "numpy"
    project.write("""
        import os, sys
        os.environ["KERAS_BACKEND"] = sys.argv[1]
        import keras, numpy
        model = keras.Sequential([keras.layers.Dense(1, activation="softmax")])
        model.compile("sgd", "binary_crossentropy")
        model.train_on_batch(numpy.eye(4), numpy.array([0, 1, 1, 0]))
    """)

    _, report = run(project, "train.py", backend)

    assert (report["frameworks"][-1]["version"].rpartition(" on ")[2], report["gaps"]) == (backend, [])
    assert alarms(report) == ["softmax-over-one-unit"]
