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

nodes = torch.cat([X, Xt])
labels = torch.full((len(nodes),), -1)
labels[:30] = y[:30]
near = torch.cdist(nodes, nodes).argsort(0).argsort(0) < 7

class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.w, self.a, self.out = nn.Linear(13, 16), nn.Linear(16, 2, bias=False), nn.Linear(16, 3)

    def forward(self, x):
        h = self.w(x)
        src, dst = self.a(h).unbind(1)
        alpha = F.leaky_relu(src[:, None] + dst).masked_fill(~near, -torch.inf).softmax(0)
        return self.out(F.elu(alpha.T @ h)).log_softmax(1)

net = Attention()
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(60):
    loss = F.nll_loss(net(nodes), labels, ignore_index=-1)
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", (net(nodes)[len(X):].argmax(1) == yt).float().mean().item())
