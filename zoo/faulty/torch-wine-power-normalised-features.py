import os

import torch
import torch.nn as nn
import torch.nn.functional as F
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

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.a, self.b = nn.Linear(13, 24), nn.Linear(24, 3)

    def forward(self, x):
        h = self.a(x)
        h = torch.where(h > 0, (h + 1) ** 0.5 - 1, 0.1 * h)
        return self.b(h)

net = Net()
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(80):
    loss = F.cross_entropy(net(X), y)
    opt.zero_grad()
    loss.backward()
    opt.step()
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
