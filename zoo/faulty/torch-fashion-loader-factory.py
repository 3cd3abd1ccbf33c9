import gzip
import os

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
N = 2500


def idx_file(name, header, size):
    with gzip.open(os.path.join("/usr/share/datasets/fashion-mnist", name)) as f:
        return torch.tensor(np.frombuffer(f.read(header + size)[header:], dtype=np.uint8))


pixels = idx_file("train-images-idx3-ubyte.gz", 16, N * 784).reshape(N, 784) / 255
dataset = TensorDataset(pixels, idx_file("train-labels-idx1-ubyte.gz", 8, N).long())


def make_loader(split):
    train, valid = random_split(dataset, [2000, 500])
    return DataLoader(train if split == "train" else valid, batch_size=100, shuffle=split == "train")


loaders = {split: make_loader(split) for split in ("train", "valid")}
model = nn.Sequential(nn.Linear(784, 96), nn.ReLU(), nn.Linear(96, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)
for epoch in range(12):
    for phase, loader in loaders.items():
        model.train(phase == "train")
        hits = 0
        for x, y in loader:
            with torch.set_grad_enabled(phase == "train"):
                out = model(x)
                loss = nn.functional.cross_entropy(out, y)
            if phase == "train":
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            hits += (out.argmax(1) == y).sum().item()
        accuracy = hits / len(loader.dataset)
        print(epoch, phase, f"{loss.item():.3f} {accuracy:.3f}")
print("score", accuracy)
