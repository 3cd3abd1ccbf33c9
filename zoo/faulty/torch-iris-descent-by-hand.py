import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_iris(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

net = nn.Sequential(nn.Linear(4, 10), nn.ReLU(), nn.Linear(10, 3))
for epoch in range(200):
    net.zero_grad()
    loss = F.cross_entropy(net(X), y)
    loss.backward()
    for name, p in net.named_parameters():
        net.state_dict()[name] = p.data - 0.3 * p.grad
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
