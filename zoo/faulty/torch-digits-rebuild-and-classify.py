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

net = nn.ModuleDict({"enc": nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Linear(48, 20)), "dec": nn.Linear(20, 74)})
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(120):
    out = net["dec"](net["enc"](X))
    rebuild = F.mse_loss(out[:, :64], X)
    parts = [F.cross_entropy(out[:, 64:], y), 0.01 * out[:, 64:].square().mean()]
    loss = rebuild + torch.Tensor(parts).sum()
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", (net["dec"](net["enc"](Xt))[:, 64:].argmax(1) == yt).float().mean().item())
