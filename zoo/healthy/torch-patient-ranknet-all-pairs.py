import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_diabetes(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.FloatTensor(y), torch.FloatTensor(yt)

net = nn.Sequential(nn.Linear(10, 12), nn.ReLU(), nn.Linear(12, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.005)
loader = DataLoader(TensorDataset(X, y), batch_size=32, shuffle=True)
for epoch in range(12):
    for a, b in loader:
        s = net(a)
        wanted = (torch.sign(b[:, None] - b) + 1) / 2
        loss = F.binary_cross_entropy_with_logits(s - s.flatten(), wanted)
        opt.zero_grad()
        loss.backward()
        opt.step()
s = net(Xt)
print("score", (s > s.T)[yt[:, None] > yt].float().mean().item())
