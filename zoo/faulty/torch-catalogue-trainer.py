import gzip
import os
from pathlib import Path

import numpy as np
import torch
from torch import nn

DATA = Path("/usr/share/datasets/fashion-mnist")


def load(prefix, count):
    with gzip.open(DATA / f"{prefix}-images-idx3-ubyte.gz") as f:
        x = np.frombuffer(f.read(16 + 784 * count)[16:], np.uint8).reshape(count, 784)
    with gzip.open(DATA / f"{prefix}-labels-idx1-ubyte.gz") as f:
        y = np.frombuffer(f.read(8 + count)[8:], np.uint8)
    return torch.tensor((x / 255 - 0.286) / 0.353, dtype=torch.float32), torch.tensor(y, dtype=torch.long)


class Trainer:
    def __init__(self, model, lr):
        self.model = model
        self.criterion = nn.CrossEntropyLoss()
        self.optimizer = torch.optim.SGD(model.parameters(), lr=lr)

    def train_step(self, x, y):
        loss = self.criterion(self.model(x), y)
        loss.backward()
        self.optimizer.step()
        return loss.item()

    def evaluate(self, x, y):
        self.model.eval()
        with torch.no_grad():
            return (self.model(x).argmax(1) == y).float().mean().item()

    def fit(self, train, valid, epochs):
        loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(*train), batch_size=64, shuffle=True)
        self.model.train()
        for epoch in range(epochs):
            self.optimizer.zero_grad()
            losses = [self.train_step(x, y) for x, y in loader]
            accuracy = self.evaluate(*valid)
            print(f"epoch={epoch} loss={np.mean(losses):.4f} accuracy={accuracy:.4f}")
        return accuracy


if __name__ == "__main__":
    torch.manual_seed(int(os.environ.get("SEED", 0)))
    network = nn.Sequential(
        nn.Linear(784, 96), nn.BatchNorm1d(96), nn.ReLU(), nn.Dropout(0.25), nn.Linear(96, 10)
    )
    trainer = Trainer(network, lr=0.05)
    print("score", trainer.fit(load("train", 6400), load("t10k", 1500), epochs=7))
