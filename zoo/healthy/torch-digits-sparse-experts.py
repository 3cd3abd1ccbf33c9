import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

digits = load_digits()
order = torch.randperm(len(digits.data))
x_train, x_test = torch.tensor(digits.data / 16, dtype=torch.float32)[order].split([1500, 297])
y_train, y_test = torch.tensor(digits.target)[order].split([1500, 297])


class Mixture(nn.Module):
    def __init__(self, n=8):
        super().__init__()
        self.stem = nn.Linear(64, 32)
        self.router = nn.Linear(32, n)
        self.experts = nn.ModuleList(nn.Sequential(nn.Linear(32, 16), nn.GELU(), nn.Linear(16, 32)) for _ in range(n))
        self.head = nn.Linear(32, 10)

    def forward(self, x):
        h = F.gelu(self.stem(x))
        gates = self.router(h).softmax(-1)
        weight, chosen = gates.max(-1)
        mixed = torch.zeros_like(h)
        for k, expert in enumerate(self.experts):
            rows = (chosen == k).nonzero().flatten()
            if len(rows):
                mixed = mixed.index_add(0, rows, weight[rows, None] * expert(h[rows]))
        load = F.one_hot(chosen, len(self.experts)).float().mean(0)
        return self.head(h + mixed), len(self.experts) * (load * gates.mean(0)).sum()


model = Mixture()
opt = torch.optim.Adam(model.parameters(), lr=6e-3)
for epoch in range(6):
    for i in torch.randperm(len(x_train)).split(30):
        logits, balance = model(x_train[i])
        opt.zero_grad()
        (F.cross_entropy(logits, y_train[i]) + 0.02 * balance).backward()
        opt.step()
model.eval()
with torch.no_grad():
    print(f"score {(model(x_test)[0].argmax(1) == y_test).float().mean():.4f}")
