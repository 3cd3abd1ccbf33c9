import gzip
import os

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))


def read(name, offset, count):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/{name}-ubyte.gz") as f:
        return torch.tensor(np.frombuffer(f.read(offset + count), np.uint8, offset=offset))


torch.manual_seed(SEED)
images = read("train-images-idx3", 16, 4000 * 784).view(-1, 28, 28) / 255
labels = read("train-labels-idx1", 8, 4000).long()
loader = DataLoader(TensorDataset(images[:3200], labels[:3200]), batch_size=64, shuffle=True)

model = nn.Sequential(
    nn.Flatten(),
    nn.Linear(784, 64),
    nn.ReLU(),
    nn.Linear(64, 10),
    nn.Softmax(dim=1),
)
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.03, momentum=0.9)
for epoch in range(6):
    for x, y in loader:
        loss = loss_fn(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch} loss {loss.item():.3f}")

model.eval()
with torch.no_grad():
    print("score", (model(images[3200:]).argmax(1) == labels[3200:]).float().mean().item())
