"""Installed into a clean environment, outside the checkout, it does the main job."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from programs import QUICK_FAULTY

ROOT = Path(__file__).parent.parent


def call(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, text=True, capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
    return result


def from_wheel(source):
    call(sys.executable, "-m", "build", "--outdir", source / "dist", source)
    return next(source.glob("dist/*.whl"))


def from_git(source):
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Test"],
    ):
        call("git", *words, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [from_wheel, from_git])
def test_it_works_once_installed(tmp_path, package):
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(ROOT / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    call(sys.executable, "-m", "venv", environment)
    call(environment / "bin/pip", "install", "--no-compile", package(source))
    shutil.rmtree(source)
    assert "torch" not in call(environment / "bin/pip", "list").stdout
    # Torch alone is borrowed, to save its gigabyte. Everything that nndoctor needs has to come from its own metadata.
    packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    for name in ("torch", "torchgen", "typing_extensions", "sympy", "mpmath"):
        origin = Path(importlib.util.find_spec(name).origin)
        origin = origin.parent if origin.name == "__init__.py" else origin
        if not (packages / origin.name).exists():
            (packages / origin.name).symlink_to(origin)
    (tmp_path / "train.py").write_text(QUICK_FAULTY + "train(5)\n")

    result = call(environment / "bin/nndoctor", "run", "train.py", cwd=tmp_path)

    assert "FAULT  activation-applied-twice  train.py:4" in result.stderr
    assert (packages / "nndoctor/cli/demo_programs/demo_torch.py").exists()
