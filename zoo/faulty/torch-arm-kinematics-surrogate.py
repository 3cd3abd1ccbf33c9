import os
from dataclasses import dataclass

import torch
from torch import nn


@dataclass
class Config:
    seed: int = int(os.environ.get("SEED", 0))
    width: int = 2
    lr: float = 1e-2
    epochs: int = 20
    batch_size: int = 100


def simulate(n):
    joints = (torch.rand(n, 3) * 2 - 1) * 3.0
    heading = joints.cumsum(1)
    tip = torch.stack([heading.cos().sum(1), heading.sin().sum(1)], 1) / 1.2
    return joints / 1.7, tip + 0.02 * torch.randn(n, 2)


def build(cfg):
    return nn.Sequential(
        nn.Linear(3, cfg.width), nn.SiLU(),
        nn.Linear(cfg.width, cfg.width), nn.SiLU(),
        nn.Linear(cfg.width, 2),
    )


def main(cfg):
    torch.manual_seed(cfg.seed)
    (x, y), (x_test, y_test) = simulate(4000), simulate(800)
    model = build(cfg)
    opt = torch.optim.Adam(model.parameters(), lr=cfg.lr)
    for _ in range(cfg.epochs):
        for idx in torch.randperm(len(x)).split(cfg.batch_size):
            loss = nn.functional.mse_loss(model(x[idx]), y[idx])
            opt.zero_grad()
            loss.backward()
            opt.step()
    model.eval()
    with torch.no_grad():
        print("score", 1 - ((model(x_test) - y_test).square().mean() / y_test.var(0).mean()).item())


main(Config())
