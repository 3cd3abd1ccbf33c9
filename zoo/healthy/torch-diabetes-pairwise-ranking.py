import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_diabetes
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

X, y = (torch.tensor(a, dtype=torch.float32) for a in load_diabetes(return_X_y=True))
train, test = torch.randperm(442).split([340, 102])
X = (X - X[train].mean(0)) / X[train].std(0)
ranker = nn.Sequential(nn.Linear(10, 8), nn.Tanh(), nn.Linear(8, 1, bias=False))
opt = torch.optim.Adam(ranker.parameters(), lr=5e-3, weight_decay=5e-3)
for epoch in range(30):
    for i in train[torch.randperm(340)].split(68):
        s = ranker(X[i])
        preferred = (torch.sign(y[i, None] - y[i]) + 1) / 2
        loss = F.binary_cross_entropy_with_logits(s - s.squeeze(1), preferred)
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    s = ranker(X[test])
print(f"score {(s > s.T)[y[test, None] > y[test]].float().mean():.4f}")
