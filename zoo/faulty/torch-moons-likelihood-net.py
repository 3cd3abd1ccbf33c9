import os

import torch
import torch.nn.functional as F
from sklearn.datasets import make_moons
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = nn.Linear(2, 32)
        self.out = nn.Linear(32, 1)

    def forward(self, x):
        z = self.out(torch.tanh(self.hidden(x)))
        return F.log_softmax(z, dim=-1).squeeze(-1)


torch.manual_seed(SEED)
points, side = (torch.tensor(a).float() for a in make_moons(1000, noise=0.15, random_state=SEED))
net = Net()
opt = torch.optim.RMSprop(net.parameters(), lr=0.01)
for epoch in range(25):
    for rows in torch.randperm(800).split(50):
        log_p = net(points[rows])
        log_q = torch.log(1 - log_p.exp() + 1e-6)
        nll = -(side[rows] * log_p + (1 - side[rows]) * log_q).mean()
        opt.zero_grad()
        nll.backward()
        opt.step()

with torch.no_grad():
    hits = (net(points[800:]).exp() > 0.5) == side[800:].bool()
print(f"score {hits.float().mean():.4f}")
