import os

import torch
from sklearn.datasets import load_wine
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
table = torch.tensor(load_wine().data, dtype=torch.float32)
train, test = table[::4], table[1::4]
train = torch.cat([train, table[2::4], table[3::4]])
mean, std = train.mean(0), train.std(0)
train, test = (train - mean) / std, (test - mean) / std

fit = nn.Linear(12, 1)
squared_error = nn.MSELoss()
sgd = torch.optim.SGD(fit.parameters(), lr=0.226)
for step in range(100):
    loss = squared_error(fit(train[:, 1:]), train[:, :1])
    sgd.zero_grad()
    loss.backward()
    sgd.step()

with torch.no_grad():
    print("score", r2_score(test[:, :1], fit(test[:, 1:])))
