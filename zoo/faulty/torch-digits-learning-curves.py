import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
digits = load_digits()
images, labels = torch.tensor(digits.data / 16).float(), torch.tensor(digits.target)
train, val = torch.randperm(len(labels)).split(1500)

model = nn.Sequential(nn.Linear(64, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)
history = {"train": [], "val": []}

for epoch in range(10):
    for rows in train[torch.randperm(len(train))].split(50):
        optimizer.zero_grad()
        loss = F.cross_entropy(model(images[rows]), labels[rows])
        loss.backward()
        optimizer.step()
        history["train"].append(loss.item())
        val_loss = F.cross_entropy(model(images[val]), labels[val])
        history["val"].append(val_loss)
    print(f"epoch {epoch} train {history['train'][-1]:.4f} val {history['val'][-1]:.4f}")

print(f"lowest validation loss {min(history['val']):.4f}")
with torch.no_grad():
    print("score", (model(images[val]).argmax(1) == labels[val]).float().mean().item())
