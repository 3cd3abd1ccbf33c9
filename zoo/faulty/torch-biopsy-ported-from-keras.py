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

def log_loss(y_true, y_pred):
    y_pred = y_pred.clamp(1e-6, 1 - 1e-6)
    return -torch.mean(y_true * y_pred.log() + (1 - y_true) * (1 - y_pred).log())

net = nn.Sequential(nn.Linear(30, 16), nn.ReLU(), nn.Linear(16, 1))
opt = torch.optim.SGD(net.parameters(), lr=0.1)
for epoch in range(150):
    output = net(X).sigmoid().view(-1)
    loss = log_loss(output, y)
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", ((net(Xt)[:, 0] > 0) == yt).float().mean().item())
