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

class Fusion(nn.Module):
    def __init__(self):
        super().__init__()
        self.top = nn.Sequential(nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 5))
        self.bottom = nn.Sequential(nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 5))
        self.head = nn.Linear(10, 10)

    def forward(self, x):
        a, b = self.top(x[:, :32]), self.bottom(x[:, 32:])
        joined = x.new([u + v for u, v in zip(a.tolist(), b.tolist())])
        return self.head(joined)

net = Fusion()
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for step in range(200):
    idx = torch.randint(len(X), (64,))
    loss = F.cross_entropy(net(X[idx]), y[idx])
    opt.zero_grad()
    loss.backward()
    opt.step()
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
