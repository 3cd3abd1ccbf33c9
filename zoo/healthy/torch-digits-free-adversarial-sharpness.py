import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn import datasets
from sklearn.model_selection import train_test_split
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_digits(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
X, Xt = X / 16, Xt / 16
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

net = nn.Sequential(nn.Linear(64, 40), nn.ReLU(), nn.Linear(40, 10))
opt = torch.optim.SGD(net.parameters(), 0.1, momentum=0.9)
loader = DataLoader(TensorDataset(X, y), batch_size=32, shuffle=True)
for epoch in range(6):
    for a, b in loader:
        a.requires_grad_()
        F.cross_entropy(net(a), b).backward()
        norm = torch.stack([p.grad.norm() for p in net.parameters()]).norm()
        shifts = [0.05 * p.grad / (norm + 1e-12) for p in net.parameters()]
        for p, e in zip(net.parameters(), shifts):
            p.data.add_(e)
        net.zero_grad()
        F.cross_entropy(net((a + 0.03 * a.grad.sign()).detach()), b).backward()
        for p, e in zip(net.parameters(), shifts):
            p.data.sub_(e)
        opt.step()
        opt.zero_grad()
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
