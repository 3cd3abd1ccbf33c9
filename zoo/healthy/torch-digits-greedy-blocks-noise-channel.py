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

y = torch.where(torch.rand(len(y)) < 0.25, (y + 1) % 10, y)
channel = 0.75 * torch.eye(10) + 0.25 * torch.eye(10).roll(1, 1)
blocks = [nn.Sequential(nn.Linear(64, 64), nn.ReLU()) for _ in range(2)]
heads = [nn.Linear(64, 10) for _ in blocks]
opts = [torch.optim.Adam([*b.parameters(), *h.parameters()], 0.005) for b, h in zip(blocks, heads)]
loader = DataLoader(TensorDataset(X, y), batch_size=32, shuffle=True)
for epoch in range(8):
    for a, b in loader:
        for block, head, opt in zip(blocks, heads, opts):
            a = block(a.detach())
            loss = F.cross_entropy(torch.log(head(a).softmax(1) @ channel + 1e-8), b)
            opt.zero_grad()
            loss.backward()
            opt.step()
net = nn.Sequential(*blocks, heads[-1])
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
