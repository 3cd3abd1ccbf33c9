import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn import datasets
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_wine(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

X[torch.rand_like(X) < 0.1] = torch.nan

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("centre", X.nanmean(0))
        self.register_buffer("spread", (X - self.centre).square().nanmean(0).sqrt())
        self.body = nn.Sequential(nn.Linear(26, 16), nn.ReLU(), nn.Linear(16, 3))

    def forward(self, x):
        z = ((x - self.centre) / self.spread).nan_to_num()
        return self.body(torch.cat([z, x.isnan().float()], 1))

net = Net()
for epoch in range(100):
    F.cross_entropy(net(X), y).backward()
    with torch.no_grad():
        for p in net.parameters():
            p -= 0.05 * p.grad
            p.grad *= 0.9
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
