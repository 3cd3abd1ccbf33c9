"""The time of `nndoctor check` on a spread of the zoo, and its memory on a large model, through the command line."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from zoo import all_cases

PROGRAMS = 15
LARGE = """
import torch
from torch import nn
torch.manual_seed(0)
x = torch.randn(512, 1024)
y = x[:, :10].argmax(1)
blocks = [layer for _ in range(6) for layer in (nn.Linear(4096, 4096), nn.ReLU())]
model = nn.Sequential(nn.Linear(1024, 4096), *blocks, nn.Linear(4096, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)
for rows in torch.randperm(512).view(-1, 64):
    optimizer.zero_grad()
    nn.functional.cross_entropy(model(x[rows]), y[rows]).backward()
    optimizer.step()
"""


def measure(source, stack):
    """For the plain program and then for `check`: the seconds, and the peak bytes of its largest process."""
    environment = os.environ | {"KERAS_BACKEND": stack.partition("-")[2], "OMP_NUM_THREADS": "1"}
    results = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "train.py").write_text(source)
        for prefix in ([], ["-m", "nndoctor", "check", "--json", "report.json"]):
            started, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen([sys.executable, *prefix, "train.py"], cwd=folder, env=environment, **quiet)
            usage = os.wait4(process.pid, 0)[2]
            results.append((time.perf_counter() - started, usage.ru_maxrss * 1024))
        return *results, json.loads(Path(folder, "report.json").read_text())


def main():
    cases, shares = all_cases(), []
    for case in cases[:: len(cases) // PROGRAMS + 1]:
        (plain, _), (checked, _), _ = measure(case.source, case.stack)
        shares.append(checked / (2 * plain + 10))
        print(f"{case.name:45} {plain:5.1f} s plain, {checked:5.1f} s checked", flush=True)
    print(f"The median check takes {statistics.median(shares):.2f} of twice the plain time plus 10 s.")
    (_, plain), (_, checked), report = measure(LARGE, "torch")
    print(f"105 million weights: {plain / 1e9:.2f} GB plain, {checked / 1e9:.2f} GB checked.")
    print("Ran:", *dict.fromkeys(each["type"] for each in report["probes"]))
    print("Skipped:", *(f"{each['measurement']} ({each['reason']});" for each in report["gaps"]))
    return statistics.median(shares) > 1 or checked > 2 * plain


if __name__ == "__main__":
    sys.exit(main())
