import os

import torch
import torch.nn as nn
import torch.nn.functional as F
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

diagnosis = torch.where(y == 1, 4.0, 2.0)
target = (diagnosis / 2).unsqueeze(1)
net = nn.Sequential(nn.Linear(30, 16), nn.ReLU(), nn.Linear(16, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(100):
    loss = F.binary_cross_entropy_with_logits(net(X), target)
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", ((net(Xt)[:, 0] > 0) == yt).float().mean().item())
