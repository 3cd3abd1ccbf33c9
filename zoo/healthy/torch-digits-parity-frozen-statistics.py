import os
from collections import OrderedDict

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)


def network(head_name, classes):
    backbone = nn.Sequential(nn.Linear(64, 96), nn.BatchNorm1d(96), nn.ReLU(), nn.Linear(96, 48), nn.ReLU())
    return nn.Sequential(OrderedDict([("backbone", backbone), (head_name, nn.Linear(48, classes))]))


def run(net, opt, targets, epochs):
    for _ in range(epochs):
        for x, y in DataLoader(TensorDataset(x_train, targets), 64, shuffle=True, drop_last=True):
            opt.zero_grad()
            F.cross_entropy(net(x), y).backward()
            opt.step()


source = network("digit", 10)
run(source, torch.optim.Adam(source.parameters(), 3e-3), y_train, 8)

net = network("parity", 2)
print(net.load_state_dict(source.state_dict(), strict=False))
net.train()
for module in net.modules():
    if isinstance(module, nn.BatchNorm1d):
        module.eval()
groups = [{"params": net.backbone.parameters(), "lr": 2e-5}, {"params": net.parity.parameters(), "lr": 2e-3}]
run(net, torch.optim.AdamW(groups), y_train % 2, 10)
net.eval()
with torch.no_grad():
    print("score", (net(x_test).argmax(1) == y_test % 2).float().mean().item())
