import os

import torch
import torch.nn as nn
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_breast_cancer(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.FloatTensor(y), torch.FloatTensor(yt)

net = nn.Sequential(nn.Linear(30, 16), nn.ReLU(), nn.Linear(16, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(100):
    e = net(X).exp()
    p = e / e.sum(-1, keepdim=True)
    loss = -(y * torch.log(p[:, 0] + 1e-7) + (1 - y) * torch.log(1 - p[:, 0] + 1e-7)).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", ((net(Xt)[:, 0] > 0) == yt).float().mean().item())
