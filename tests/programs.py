"""Pieces that test programs are put together from, and a way to read their reports."""

import textwrap

TORCH_DATA = """
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
x = torch.randn(256, 8)
y = (x @ torch.randn(8, 3)).argmax(1)
"""

TORCH_MLP = """
model = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 3))
"""

TORCH_LOOP = """
optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
for step in range(60):
    rows = torch.randint(256, (32,))
    loss = F.cross_entropy(model(x[rows]), y[rows])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
"""

KERAS_DATA = """
import keras
import numpy as np
from keras import layers, ops

keras.utils.set_random_seed(0)
x = np.random.randn(256, 8).astype("float32")
y = (x @ np.random.randn(8, 3)).argmax(1)
"""

# No optimizer, whose import takes as long as torch's own: for tests that start a new Python.
QUICK_FAULTY = """
import torch
torch.manual_seed(0)
model = torch.nn.Sequential(torch.nn.Linear(4, 3), torch.nn.Softmax(1))
x, y = torch.randn(16, 4), torch.randint(3, (16,))

def train(steps):
    for _ in range(steps):
        torch.nn.functional.cross_entropy(model(x), y).backward()
        for weights in model.parameters():
            weights.data -= weights.grad
            weights.grad = None
"""


def program(*parts):
    return "".join(map(textwrap.dedent, parts))


def alarms(report):
    return [finding["rule"] for finding in report["findings"] if finding["level"] != "note"]


def blamed(report):
    """The first finding's rule, and the source of its first line."""
    first = report["findings"][0]
    return first["rule"], first["sites"][0]["text"].strip()
