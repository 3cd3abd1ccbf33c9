import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn import datasets
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_digits(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
X, Xt = X / 16, Xt / 16
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

net = nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Linear(48, 10))
teacher = nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Linear(48, 10))
teacher.load_state_dict(net.state_dict())
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for step in range(300):
    u = X[torch.randint(150, len(X), (64,))]
    confidence, guess = teacher(u).softmax(1).max(1)
    each = F.cross_entropy(net(u + 0.15 * torch.randn_like(u)), guess, reduction="none")
    extra = (each * (confidence > 0.9)).mean()
    loss = F.cross_entropy(net(X[:150]), y[:150]) + extra - extra.detach()
    opt.zero_grad()
    loss.backward()
    opt.step()
    for slow, fast in zip(teacher.parameters(), net.parameters()):
        slow.data.lerp_(fast.data, 0.05)
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
