import os

import torch
import torch.nn as nn
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_wine(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

net = nn.Sequential(nn.Linear(13, 24), nn.ReLU(), nn.Linear(24, 3))
opt = torch.optim.Adam(net.parameters(), lr=0.01)
criterion = nn.KLDivLoss(reduction="batchmean")
soft = torch.eye(3)[y] * 0.94 + 0.02
for epoch in range(150):
    out = net(X)
    loss = criterion(out, soft)
    opt.zero_grad()
    loss.backward()
    opt.step()
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
