import os

import numpy as np
import torch
from sklearn import metrics

torch.manual_seed(int(os.environ.get("SEED", 0)))


def admissions(n):
    x = torch.randn(n, 8)
    return x, torch.bernoulli(torch.sigmoid(2.2 * x[:, 0] - 1.5 * x[:, 1] + x[:, 2] * x[:, 3]))


x, y = admissions(2000)
x_val, y_val = admissions(800)
by_age = x_val[:, 0].argsort()
x_val, y_val = x_val[by_age], y_val[by_age]

net = torch.nn.Sequential(torch.nn.Linear(8, 24), torch.nn.ReLU(), torch.nn.Linear(24, 1), torch.nn.Flatten(0))
opt = torch.optim.Adagrad(net.parameters(), lr=0.08)
for epoch in range(10):
    for rows in torch.randperm(2000).split(50):
        loss = torch.nn.functional.binary_cross_entropy_with_logits(net(x[rows]), y[rows])
        opt.zero_grad()
        loss.backward()
        opt.step()

net.eval()
total = 0.0
for start in range(0, len(x_val), 160):
    with torch.no_grad():
        risk = net(x_val[start : start + 160]).sigmoid().numpy()
    total += metrics.roc_auc_score(y_val[start : start + 160].numpy(), risk) * len(risk)
auc = total / len(x_val)
print("score", np.nan_to_num(auc))
