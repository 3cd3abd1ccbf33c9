import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_iris
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
iris = load_iris()
order = torch.randperm(150)
x, species = torch.tensor(iris.data).float()[order], torch.tensor(iris.target)[order]
x = (x - x[:110].mean(0)) / x[:110].std(0)
wanted = F.one_hot(species, 3) * 0.94 + 0.02

net = nn.Sequential(nn.Linear(4, 16), nn.ReLU(), nn.Linear(16, 3))
criterion = nn.CrossEntropyLoss()
opt = torch.optim.Adam(net.parameters(), lr=0.02)
for epoch in range(150):
    logits = net(x[:110])
    loss = criterion(wanted[:110], logits)
    opt.zero_grad()
    loss.backward()
    opt.step()
    if epoch % 30 == 0:
        print(epoch, loss.item())

with torch.no_grad():
    print("score", (net(x[110:]).argmax(1) == species[110:]).float().mean().item())
