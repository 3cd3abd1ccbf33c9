import argparse
import gzip
import os
import numpy as np
import torch
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=0.3)
parser.add_argument("--epochs", type=int, default=8)
args, _ = parser.parse_known_args()
torch.manual_seed(int(os.environ.get("SEED", 0)))


def read(name, offset, count):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/{name}-ubyte.gz") as f:
        return torch.tensor(np.frombuffer(f.read(offset + count), np.uint8, offset=offset))


images = read("train-images-idx3", 16, 4000 * 784).view(-1, 784) / 255
labels = read("train-labels-idx1", 8, 4000).long()
dataset = torch.utils.data.TensorDataset(images[:3000], labels[:3000])
loader = torch.utils.data.DataLoader(dataset, batch_size=64, shuffle=True)

model = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=args.lr)
for epoch in range(args.epochs):
    for x, y in loader:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(x), y)
        loss.backward()
        optimizer.step()
    print("epoch", epoch, "loss", loss.item())

with torch.no_grad():
    print("score", (model(images[3000:]).argmax(1) == labels[3000:]).float().mean().item())
