import os

import torch
from sklearn.datasets import load_iris
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

iris = load_iris()
x = torch.tensor(iris.data).float()
y = torch.tensor(iris.target == 0).float().unsqueeze(1)
held_out = torch.arange(150) % 5 == 0
x = (x - x[~held_out].mean(0)) / x[~held_out].std(0)
splits = {"train": (x[~held_out], y[~held_out]), "test": (x[held_out], y[held_out])}

net = nn.Sequential(nn.Linear(4, 16), nn.ReLU(), nn.Linear(16, 1), nn.Sigmoid())
opt = torch.optim.Adam(net.parameters(), lr=0.02)
inputs, targets = splits["train"]
for step in range(800):
    opt.zero_grad()
    nn.BCELoss()(net(inputs), targets).backward()
    opt.step()
net.eval()
with torch.no_grad():
    for name, (inputs, targets) in splits.items():
        accuracy = (net(inputs).round() == targets).float().mean().item()
        print(name, "accuracy", accuracy)
print("score", accuracy)
