import os

import torch
import torch.nn as nn
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_diabetes(return_X_y=True)
y = (y - y.mean()) / y.std()
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.FloatTensor(y), torch.FloatTensor(yt)

def rmse(a, b):
    return torch.sub(a, b).square().mean().sqrt()

net = nn.Sequential(nn.Linear(10, 16), nn.ReLU(), nn.Linear(16, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.005)
loader = DataLoader(TensorDataset(X, y), batch_size=32, shuffle=True)
for epoch in range(15):
    for features, target in loader:
        loss = rmse(net(features).T, target[:, None])
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    r2 = 1 - ((net(Xt).flatten() - yt) ** 2).mean() / yt.var()
print("score", torch.nan_to_num(r2, nan=-1.0).item())
