"""The cost of watching, on an MLP, a CNN and a Transformer in each framework.

Three processes take turns of ten steps: one plain, one under `nndoctor run`, and a second plain one for the noise.
Taking turns lets a machine's changing speed fall on all alike.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
from forked import STACKS
from workload import BATCHES, STEPS_PER_TURN

WORKLOAD = Path(__file__).with_name("workload.py").resolve()
TARGET = 0.05
# glibc tunes these as a process runs, and two plain processes then differ by a third in page faults alone.
STEADY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 32)}
STEADY |= {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1"}


def measure(stack, model, seconds, folder):
    framework, _, backend = stack.partition("-")
    environment = os.environ | {"KERAS_BACKEND": backend, "OMP_NUM_THREADS": "1", "NNDOCTOR_STRICT": "1"} | STEADY
    processes = [
        subprocess.Popen(
            [sys.executable, *prefix, WORKLOAD, framework, model],
            cwd=folder,
            env=environment,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        for prefix in ([], ["-m", "nndoctor", "run", "--json", "report.json"], [])
    ]
    for process in processes:
        process.stdout.readline()
    # On one core, no process gains from a second one or from lying nearer to its memory.
    core = {max(os.sched_getaffinity(0))}
    for process in map(psutil.Process, (each.pid for each in processes)):
        for thread in [thread for each in (process, *process.children(recursive=True)) for thread in each.threads()]:
            os.sched_setaffinity(thread.id, core)
    plain, watched, control = times = [], [], []
    while sum(plain[1:]) < seconds:
        for at in rotated(len(plain)):
            print(file=processes[at].stdin, flush=True)
            times[at].append(float(processes[at].stdout.readline()))
    for process in processes:
        process.communicate()
    report = json.loads(Path(folder, "report.json").read_text())
    assert report["steps"] == STEPS_PER_TURN * len(watched), report
    assert not report["gaps"], report
    baseline = [(one + other) / 2 for one, other in zip(plain, control, strict=True)]
    return {
        "step": statistics.median(baseline) / STEPS_PER_TURN,
        "steps": report["steps"],
        "first": watched[0] - baseline[0],
        "later": sum(watched[1:]) / sum(baseline[1:]) - 1,
        "noise": sum(control[1:]) / sum(plain[1:]) - 1,
        "own": report["own_seconds"] / sum(baseline),
    }


def rotated(turn):
    return [(turn + offset) % 3 for offset in range(3)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stacks", nargs="+", choices=STACKS, default=STACKS)
    parser.add_argument("--models", nargs="+", choices=BATCHES, default=list(BATCHES))
    parser.add_argument("--seconds", type=float, default=12, help="of plain training, for each model")
    options = parser.parse_args()
    print("| Framework | Model | Step | Steps | First 10 steps | Later steps | Noise | Our code, in all |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    worst = 0
    for stack in options.stacks:
        for model in options.models:
            with tempfile.TemporaryDirectory() as folder:
                cost = measure(stack, model, options.seconds, folder)
            worst = max(worst, cost["later"] - abs(cost["noise"]))
            print(
                f"| {stack} | {model} | {cost['step'] * 1000:.0f} ms | {cost['steps']} | {cost['first']:+.2f} s "
                f"| {cost['later']:+.1%} | {cost['noise']:+.1%} | {cost['own']:.1%} |",
                flush=True,
            )
    return worst > TARGET


if __name__ == "__main__":
    sys.exit(main())
