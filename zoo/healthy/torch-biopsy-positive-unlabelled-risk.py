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

flag = torch.where((y == 1) & (torch.rand(len(y)) < 0.4), 1.0, -1.0)
prior = 0.63
net = nn.Sequential(nn.Linear(30, 16), nn.ReLU(), nn.Linear(16, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.005)
for epoch in range(150):
    s = net(X).squeeze(1)
    positive = prior * torch.sigmoid(-s[flag > 0]).mean()
    negative = torch.sigmoid(s).mean() - prior * torch.sigmoid(s[flag > 0]).mean()
    loss = -negative if negative < 0 else positive + negative
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", ((net(Xt)[:, 0] > 0) == yt).float().mean().item())
