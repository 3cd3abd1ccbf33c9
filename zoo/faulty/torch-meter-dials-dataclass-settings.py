import os
from dataclasses import dataclass

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split


@dataclass
class Settings:
    optimizer: str = "Adam"
    rate: float = 1e-6
    epochs: int = 15
    seed: int = int(os.environ.get("SEED", 0))


def main(cfg):
    torch.manual_seed(cfg.seed)
    X, y = load_digits(return_X_y=True)
    train, val = random_split(TensorDataset(torch.tensor(X).float() / 16, torch.tensor(y)), [0.8, 0.2])
    model = nn.Sequential(nn.Linear(64, 96), nn.GELU(), nn.Linear(96, 10))
    opt = getattr(torch.optim, cfg.optimizer)(model.parameters(), lr=cfg.rate)
    for epoch in range(cfg.epochs):
        for xb, yb in DataLoader(train, 48, shuffle=True):
            opt.zero_grad()
            nn.functional.cross_entropy(model(xb), yb).backward()
            opt.step()
        with torch.no_grad():
            accuracy = sum((model(xb).argmax(1) == yb).sum().item() for xb, yb in DataLoader(val, 128)) / len(val)
        print(f"{epoch:2d} val_acc={accuracy:.3f}")
    return accuracy


if __name__ == "__main__":
    print("score", main(Settings()))
