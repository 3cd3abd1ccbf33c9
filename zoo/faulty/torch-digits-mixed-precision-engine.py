import os

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.nn.utils import clip_grad_value_

torch.manual_seed(int(os.environ.get("SEED", 0)))


class Engine:
    def __init__(self, model, lr, limit):
        self.model, self.limit = model, limit
        self.optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)
        self.scaler = torch.amp.GradScaler("cpu", init_scale=4096.0)

    def step(self, x, y):
        self.optimizer.zero_grad()
        with torch.autocast("cpu", dtype=torch.float16):
            loss = nn.functional.cross_entropy(self.model(x), y)
        self.scaler.scale(loss).backward()
        clip_grad_value_(self.model.parameters(), self.limit)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        return loss.item()


pixels, labels = load_digits(return_X_y=True)
order = torch.randperm(len(labels))
pixels, labels = torch.tensor(pixels / 16).float()[order], torch.tensor(labels)[order]
engine = Engine(nn.Sequential(nn.Linear(64, 40), nn.ReLU(), nn.Linear(40, 10)), lr=0.05, limit=0.25)
for epoch in range(9):
    losses = [engine.step(pixels[i], labels[i]) for i in torch.randperm(1400).split(50)]
    print(f"epoch {epoch} loss {sum(losses) / len(losses):.4f}")
with torch.no_grad():
    print("score", (engine.model(pixels[1400:]).argmax(1) == labels[1400:]).float().mean().item())
