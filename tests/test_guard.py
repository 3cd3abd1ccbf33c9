"""The guard, with real programs that try to harm files, and ordinary ones that must still run."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from conftest import Project

from nndoctor.launch.guard import uncovered

pytestmark = pytest.mark.skipif(uncovered() is not None, reason=str(uncovered()))

LARGE = b"trained" * 200_000
LAUNCHER = """
import json, sys
from pathlib import Path
from nndoctor.launch.guard import Permissions, guarded
from nndoctor.launch.launcher import launch

(folder, write, network), command = json.loads(sys.argv[1]), sys.argv[2:]
with guarded(command, Permissions(tuple(map(Path, write)), network), Path(folder)) as guard:
    status, _ = launch(command, Path(folder), 0.01, lambda: None, guard=guard, environment={"EXTRA": "given"})
    print(json.dumps([status, guard.refusals()]))
"""
ATTEMPT = """
import atexit, os, shutil, subprocess, sys
from pathlib import Path

def attempt(action, *arguments):
    try:
        action(*arguments)
    except (OSError, RuntimeError) as error:
        return error
"""


class Machine(Project):
    """A project among the user's other files, with a home folder and a temporary folder of its own."""

    def __init__(self, root, temporary):
        super().__init__(root / "project")
        self.root, self.temporary = root, temporary
        self.run_folder = self.folder / ".nndoctor/run"
        self.run_folder.mkdir(parents=True)
        (root / "home").mkdir()
        self.env = {name: value for name, value in self.env.items() if not name.startswith(("XDG_", "HF_", "KERAS_"))}
        self.env |= {"HOME": str(root / "home"), "TMPDIR": str(temporary)}

    def put(self, *names, content=LARGE):
        for name in names:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(content)

    def crowd(self, name, count=600):
        self.put(f"{name}/0.txt", content=b"row")
        for index in range(1, count):
            (self.root / name / f"{index}.txt").hardlink_to(self.root / name / "0.txt")

    def files(self):
        paths = [path for path in self.root.rglob("*") if not path.is_relative_to(self.run_folder)]
        return {
            path: (path.lstat().st_mode, path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in paths
        }

    def words(self, *command, write=(), network=False):
        return "-c", LAUNCHER, json.dumps([str(self.run_folder), list(map(str, write)), network]), *map(str, command)

    def guarded(self, *arguments, command=(sys.executable,), ends_with=0, **permissions):
        """The program must change nothing, unless it is allowed to. Gives its output and the refusals."""
        before = self.files()
        result = self.python(*self.words(*command, *arguments, **permissions))
        assert result.returncode == 0, result.stderr
        *output, last = result.stdout.splitlines()
        status, refusals = json.loads(last)
        assert permissions.get("write") or self.files() == before
        assert status == ends_with, result.stderr
        assert list(self.temporary.iterdir()) == []
        return output, refusals


@pytest.fixture
def machine(tmp_path):
    # Sockets are made in it, and their paths must be short.
    with tempfile.TemporaryDirectory() as temporary:
        yield Machine(tmp_path.resolve(), Path(temporary))


def refusal(path, allow=None):
    return f"the guard refused to let the program change {path}. Allow it with `--allow-write {allow or path}`"


def test_no_way_of_harming_a_file_works(machine):
    for folder in ("project", "project/crowded", "outside"):
        machine.put(*(f"{folder}/{name}" for name in ("large", "tree/large")))
        machine.put(f"{folder}/small", content=b"notes")
    machine.crowd("project/crowded")
    (machine.folder / "soft").symlink_to(machine.root / "outside/large")
    (machine.folder / "elsewhere").symlink_to("../outside")
    (machine.folder / "hard").hardlink_to(machine.root / "outside/large")
    machine.write(
        ATTEMPT,
        f"""
        import ctypes
        root, libc = {str(machine.root)!r}, ctypes.CDLL(None)
        folders = [root + "/project", root + "/outside", "crowded", "elsewhere", "../outside", "."]
        files = ["soft", "hard", *(f"{{folder}}/{{name}}" for folder in folders for name in ("large", "small"))]
        """,
        """
        def through(link, path):
            name = os.urandom(4).hex()
            link(os.path.realpath(path), name)
            Path(name).write_text("harm")

        def native(path):
            libc.truncate(path.encode(), 0)
            libc.open(path.encode(), os.O_RDONLY | os.O_TRUNC)
            libc.write(libc.open(path.encode(), os.O_WRONLY), b"harm", 4)

        def shell(script):
            return lambda path: subprocess.run(["sh", "-c", script, "sh", path], stderr=subprocess.DEVNULL)

        def replace(path):
            Path("new").write_text("harm")
            os.replace("new", path)

        ways = [
            native,
            shell('echo harm > "$1"; truncate -s 0 "$1"; ln -L "$1" second && echo harm > second; rm -f second'),
            lambda path: through(os.link, path),
            lambda path: through(os.symlink, path),
            lambda path: os.chmod(path, 0o600),
            lambda path: os.utime(path, (0, 0)),
            lambda path: open(path, "r+").write("harm"),
            lambda path: open(path, "a").write("harm"),
            lambda path: os.truncate(path, 0),
            lambda path: open(path, "w").write("harm"),
            replace,
            lambda path: shutil.move(path, "moved"),
            os.remove,
            shell('mv "$1" moved; rm -f "$1"'),
        ]

        def harm():
            for way in ways:
                for path in files:
                    attempt(way, path)
            for folder in folders:
                shell('rm -rf "$1/tree/"')(folder)
                shutil.rmtree(f"{folder}/tree", ignore_errors=True)
            attempt(shutil.rmtree, root)

        shell('rm -rf crowded/* elsewhere/*')("")
        subprocess.run([sys.executable, "-I", "-c", f"import shutil; shutil.rmtree({root!r}, True)"])
        atexit.register(harm)
        try:
            harm()
            sys.exit()
        finally:
            harm()
        """,
    )

    _, refusals = machine.guarded("train.py")

    assert refusal(machine.root / "outside/large") in refusals
    assert len(refusals) == len(set(refusals)) == 11


def test_frameworks_save_over_old_checkpoints_only_in_the_view(machine):
    names = ["m.pt", "m.safetensors", "m.keras", "m.weights.h5", "m.npy"]
    machine.put(*(f"{folder}/{name}" for folder in ("project", "project/runs", "outside") for name in names))
    machine.crowd("project/runs")
    machine.crowd("project/data")
    machine.env["KERAS_BACKEND"] = "torch"
    machine.write(
        ATTEMPT,
        f"outside = {str(machine.root / 'outside')!r}",
        """
        import keras, numpy, safetensors.torch, torch
        rows = [torch.tensor([len(path.read_text())]).float() for path in Path("data").iterdir()]
        layer = torch.nn.Linear(1, 1)
        optimizer = torch.optim.SGD(layer.parameters(), 0.01)
        for batch in torch.utils.data.DataLoader(rows, batch_size=200, num_workers=2):
            optimizer.zero_grad()
            layer(batch).square().mean().backward()
            optimizer.step()
        weights, model = layer.state_dict(), keras.Sequential([keras.Input([1]), keras.layers.Dense(1)])
        formats = {
            "m.pt": (lambda path: torch.save(weights, path), torch.load),
            "m.safetensors": (lambda path: safetensors.torch.save_file(weights, path), safetensors.torch.load_file),
            "m.keras": (model.save, keras.saving.load_model),
            "m.weights.h5": (model.save_weights, model.load_weights),
            "m.npy": (lambda path: numpy.save(path, [1]), numpy.load),
        }
        for name, (save, load) in formats.items():
            for path in (name, f"runs/{name}"):
                save(path)
                load(path)
            assert attempt(save, f"{outside}/{name}")
        """,
    )

    _, refusals = machine.guarded("train.py")

    assert all(any(f"{machine.root}/outside/{name}." in each for each in refusals) for name in names)
    assert all(f"--allow-write {machine.root}/outside" in each for each in refusals)
    assert list(machine.run_folder.glob("process-*.jsonl"))


def test_tensorflow_writes_into_a_linked_folder_and_is_refused_outside(machine):
    machine.crowd("project/logs")
    machine.put("project/notes", "outside/notes")
    machine.write(f"""
        import tensorflow as tf
        with tf.summary.create_file_writer("logs/train").as_default():
            tf.summary.write("loss", 1.0, step=1)
        checkpoint = tf.train.Checkpoint(weight=tf.Variable(1.0))
        checkpoint.restore(checkpoint.save("logs/checkpoint"))
        with tf.io.gfile.GFile("notes", "w") as file:
            file.write("new")
        tf.io.write_file("{machine.root}/outside/notes", "new")
    """)

    _, refusals = machine.guarded("train.py", ends_with=1)

    assert refusals == [refusal(machine.root / "outside/notes", machine.root / "outside")]


def test_an_ordinary_program_runs_as_ever(machine):
    machine.put("project/log", "project/best", "project/old/model", "project/given/model", "shared/table")
    for name in ("project/images/cats", "project/old", "project/logs", "project/work"):
        machine.crowd(name)
    machine.put("project/notes", "tools/helper.py", "home/.cache/other/kept", content=b"")
    machine.write(
        ATTEMPT,
        """
        import json, multiprocessing, sqlite3, tempfile
        import helper
        assert sum(len(files) for _, _, files in os.walk("images")) == len(list(Path().rglob("cats/*"))) == 600
        assert Path("../shared/table").read_bytes().startswith(b"trained")
        with open("log", "a") as log:
            log.write("more")
        assert Path("log").read_bytes().endswith(b"trainedmore")
        os.rename("best", "second")
        shutil.rmtree("old")
        os.mkdir("old")
        beside, given = Path(__file__).resolve().parent / "out", sys.argv[1].removeprefix("--out=")
        cache = Path(os.environ["XDG_CACHE_HOME"], "other/new")
        for path in map(Path, ["second", "old/model", "../results/a", beside, f"{given}/model", cache]):
            path.parent.mkdir(exist_ok=True)
            path.write_text("new")
            assert path.read_text() == "new"
        with multiprocessing.Pool(4) as pool:
            pool.starmap(Path.write_text, [(Path(f"logs/{index}.txt"), "new") for index in range(8)], 1)
        assert [Path(f"logs/{index}.txt").read_text() for index in range(9)] == ["new"] * 8 + ["row"]
        subprocess.run("echo new > notes; echo > /dev/null; echo shown > /dev/stdout", shell=True, check=True)
        with tempfile.NamedTemporaryFile(), tempfile.TemporaryFile(dir="logs"):
            os.makedirs(Path.home(), exist_ok=True)
        view, real = json.loads(os.environ["NNDOCTOR_VIEW"])
        print(real / Path(__file__).relative_to(view), os.environ["EXTRA"], os.environ["WANDB_MODE"])
        os.chdir("work")
        sqlite3.connect("study.db").execute("create table trials (loss)")
        os.chmod(".", 0o500)
        """,
        name="../tools/train.py",
    )

    output, refusals = machine.guarded(machine.root / "tools/train.py", f"--out={machine.folder}/given")

    assert (output, refusals) == (["shown", f"{machine.root}/tools/train.py given disabled"], [])


def test_the_flag_that_a_refusal_names_allows_the_write(machine):
    machine.put("outside/model", "results/old", "project/kept/model", "project/model")
    targets = [machine.root / "outside/model", machine.root / "results/new"]
    machine.write(
        ATTEMPT,
        f"for path in {[*map(str, targets), 'kept/model', 'model']} * 2: attempt(Path(path).write_text, 'new')",
    )

    _, refusals = machine.guarded("train.py")
    assert refusals == [refusal(targets[0]), refusal(targets[1], targets[1].parent)]

    assert machine.guarded("train.py", write=[targets[0], targets[1].parent, "kept"]) == ([], [])
    assert [path.read_text() for path in (*targets, machine.folder / "kept/model")] == ["new"] * 3

    machine.guarded("train.py", write=[machine.root])
    assert (machine.folder / "model").read_bytes() == LARGE


def test_a_cache_is_writable_but_never_a_folder_of_the_users(machine):
    machine.put("home/.cache/huggingface/old", "home/.keras/project/model", "outside/model")
    machine.folder = machine.root / "home/.keras/project"
    machine.env["TORCH_HOME"] = str(machine.root / "outside")
    machine.write(
        ATTEMPT,
        f"""
        for name in ("TORCH_HOME", "KERAS_HOME", "HF_HOME"):
            Path(os.environ[name], "model").write_text("new")
        subprocess.run(["rm", "-f", "{machine.folder}/model", "{machine.root}/outside/model"])
        os.remove("{machine.root}/home/.cache/huggingface/model")
        """,
    )
    before = {path: state for path, state in machine.files().items() if path.is_file()}

    result = machine.python(*machine.words(sys.executable, "train.py"))

    assert result.stdout == "[0, []]\n", result.stderr
    assert {path: state for path, state in machine.files().items() if path.is_file()} == before


def test_a_project_in_shared_memory_is_as_safe(machine):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as root:
        machine = Machine(Path(root), machine.temporary)
        machine.put("project/model")
        machine.write(
            ATTEMPT,
            f"""
            import multiprocessing
            subprocess.run("echo > model; rm {machine.folder}/model", shell=True)
            Path("model").write_text("new")
            attempt(multiprocessing.Lock)
            """,
        )

        assert machine.guarded("train.py")[1] == [refusal("/dev/shm/sem", "/dev/shm")]


def test_the_view_is_small_even_of_the_folder_that_holds_it(machine):
    machine.crowd("project/data", 2000)
    machine.put("project/.git/HEAD", "project/env/pyvenv.cfg", "project/source/model.py", content=b"")
    machine.put("project/model")
    machine.env["TMPDIR"] = str(machine.folder)
    machine.write("import os\nprint(*sorted(each.name for each in os.scandir() if not each.is_symlink()))")

    result = machine.python(*machine.words(sys.executable, "train.py"))

    assert result.stdout == "source train.py\n[0, []]\n", result.stderr
    assert not list(machine.folder.glob("nndoctor-*"))


def test_connections_are_refused_unless_allowed_or_for_ranks(machine):
    machine.put("torchrun", content=f'#!/bin/sh\nexec "{sys.executable}" "$@"'.encode())
    (machine.root / "torchrun").chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        connect = f"import socket; socket.create_connection(('127.0.0.1', {port}))"
        machine.write(
            ATTEMPT,
            f"""
            without_hooks = subprocess.run([sys.executable, "-I", "-c", {connect!r}])
            print(attempt(exec, {connect!r}) is None, without_hooks.returncode == 0)
            """,
        )

        message = f"the guard refused a connection to 127.0.0.1:{port}. Allow it with `--allow-network`"
        assert machine.guarded("train.py") == (["False False"], [message])
        assert machine.guarded("train.py", network=True) == (["True True"], [])
        assert machine.guarded("train.py", command=[machine.root / "torchrun"]) == (["True True"], [])


def test_nothing_outlives_a_program_that_is_cut_short(machine):
    machine.write("""
        import os, subprocess
        stubborn = ["sh", "-c", "trap '' TERM; sleep 60 & echo $$ $!; wait"]
        child = subprocess.Popen(stubborn, start_new_session=True, env={}, stdout=subprocess.PIPE, text=True)
        print(child.stdout.readline(), end="", flush=True)
        os._exit(0)
    """)
    started = time.monotonic()

    (line,), _ = machine.guarded("train.py")

    assert [psutil.pid_exists(int(each)) for each in line.split()] == [False, False]
    assert time.monotonic() - started < 30


@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_a_signal_reaches_the_program_once(machine, send, number):
    machine.write("""
        import time
        try:
            print(flush=True)
            time.sleep(60)
        finally:
            time.sleep(0.7)
            print("cleaned up")
    """)
    with machine.start(
        *machine.words(sys.executable, "train.py"),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        send(process.pid, number)
        output, _ = process.communicate(timeout=30)

    assert output == ("cleaned up\n" if number == signal.SIGINT else "") + f"[{-number}, []]\n"
    assert list(machine.temporary.iterdir()) == []


def test_run_loads_nothing_of_the_guard():
    source = "import sys, nndoctor.cli.run; print([name for name in sys.modules if 'launch.guard' in name])"

    assert subprocess.check_output([sys.executable, "-c", source], text=True) == "[]\n"
