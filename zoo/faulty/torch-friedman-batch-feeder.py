import os

import numpy as np
import torch
from sklearn.datasets import make_friedman1

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


class Feeder:
    def __init__(self, x, y, seed):
        self.x, self.y, self.seed = x, y, seed

    def next_batch(self, size):
        rng = np.random.default_rng(self.seed)
        rows = rng.choice(len(self.x), size, replace=False)
        return torch.from_numpy(self.x[rows]), torch.from_numpy(self.y[rows])


x, y = make_friedman1(2000, noise=0.5, random_state=SEED)
x = ((x - x[:1600].mean(0)) / x[:1600].std(0)).astype(np.float32)
y = ((y - y[:1600].mean()) / y[:1600].std()).astype(np.float32)[:, None]
feeder = Feeder(x[:1600], y[:1600], SEED)
net = torch.nn.Sequential(torch.nn.Linear(10, 64), torch.nn.SiLU(), torch.nn.Linear(64, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.008)
huber = torch.nn.SmoothL1Loss()
for step in range(1, 701):
    inputs, targets = feeder.next_batch(24)
    opt.zero_grad()
    loss = huber(net(inputs), targets)
    loss.backward()
    opt.step()
    if step % 175 == 0:
        print(step, float(loss.detach()))
with torch.no_grad():
    residual = net(torch.from_numpy(x[1600:])).numpy() - y[1600:]
print("score", 1 - np.mean(residual**2) / y[1600:].var())
