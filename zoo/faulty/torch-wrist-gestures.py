import os

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
GESTURES = ["tap", "wave", "circle", "flick", "shake", "twist"]


def record(gesture, n):
    t = np.linspace(0, 1, 48)
    freq = 2 + 1.5 * gesture + rng.normal(0, 0.3, (n, 1, 1))
    phase = rng.uniform(0, 2 * np.pi, (n, 3, 1))
    return np.sin(2 * np.pi * freq * t + phase) + rng.normal(0, 0.5, (n, 3, 48))


def build(per_gesture):
    windows, labels = [], []
    for k in range(len(GESTURES)):
        windows.append(record(k, per_gesture))
        labels += [k] * per_gesture
    return TensorDataset(torch.tensor(np.concatenate(windows), dtype=torch.float32), torch.tensor(labels))


train_loader = DataLoader(build(480), batch_size=32)
val_loader = DataLoader(build(100), batch_size=100)

model = nn.Sequential(
    nn.Conv1d(3, 16, 7, padding=3), nn.ReLU(), nn.MaxPool1d(2),
    nn.Conv1d(16, 24, 5, padding=2), nn.ReLU(), nn.AdaptiveAvgPool1d(1),
    nn.Flatten(), nn.Linear(24, len(GESTURES)),
)
optimizer = torch.optim.SGD(model.parameters(), lr=0.03, momentum=0.9)

for epoch in range(6):
    model.train()
    for window, label in train_loader:
        loss = nn.functional.cross_entropy(model(window), label)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        hits = sum((model(w).argmax(1) == lab).sum().item() for w, lab in val_loader)
    val_acc = hits / len(val_loader.dataset)
    print(f"epoch {epoch} loss {loss.item():.3f} val_acc {val_acc:.3f}")

print("score", val_acc)
