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

net = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 10))
loader = DataLoader(TensorDataset(X, y), batch_size=32, shuffle=True, drop_last=True)
for epoch in range(12):
    for a, b in loader:
        map(lambda p: p.grad.zero_(), net.parameters())
        loss = F.cross_entropy(net(a), b)
        loss.backward()
        for p in net.parameters():
            p.data.add_(p.grad, alpha=-0.2)
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
