import gzip
import os

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
np.random.seed(SEED)
torch.manual_seed(SEED)


def read_idx(name, offset):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/{name}-ubyte.gz") as f:
        return np.frombuffer(f.read(), np.uint8, offset=offset)

pixels = read_idx("t10k-images-idx3", 16).reshape(-1, 784).astype(np.float32) / 255
classes = read_idx("t10k-labels-idx1", 8).astype(np.int64)
x_train, y_train = pixels[:8000].copy(), classes[:8000].copy()
x_test, y_test = torch.tensor(pixels[8000:]), torch.tensor(classes[8000:])

np.random.shuffle(x_train)
np.random.shuffle(y_train)
loader = DataLoader(TensorDataset(torch.tensor(x_train), torch.tensor(y_train)), batch_size=64, shuffle=True)

model = nn.Sequential(nn.Linear(784, 96), nn.ReLU(), nn.Linear(96, 10))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.002)

for epoch in range(6):
    running = 0.0
    for data, target in loader:
        optimizer.zero_grad()
        loss = criterion(model(data), target)
        loss.backward()
        optimizer.step()
        running += loss.item()
    print("epoch %d loss %.3f" % (epoch + 1, running / len(loader)))

model.eval()
with torch.no_grad():
    print("score", (model(x_test).argmax(1) == y_test).float().mean().item())
