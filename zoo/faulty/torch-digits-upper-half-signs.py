import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))


def cross_entropy(logit, label):
    return -(label * F.logsigmoid(logit) + (1 - label) * F.logsigmoid(-logit)).mean()


torch.manual_seed(SEED)
pixels, digit = load_digits(return_X_y=True)
label = np.where(digit >= 5, 1.0, -1.0)
split = train_test_split(pixels / 16, label, random_state=SEED)
x, x_test, t, t_test = [torch.from_numpy(part).float() for part in split]

net = nn.Sequential(nn.Linear(64, 40), nn.ReLU(), nn.Linear(40, 1))
opt = torch.optim.Adam(net.parameters(), lr=6e-3)
for step in range(400):
    i = torch.randint(len(x), (64,))
    loss = cross_entropy(net(x[i])[:, 0], t[i])
    loss.backward()
    opt.step()
    opt.zero_grad(set_to_none=True)

with torch.no_grad():
    print("score", ((net(x_test)[:, 0] > 0) == (t_test > 0)).float().mean().item())
