import os

import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class MLP(nn.Module):
    def __init__(self, widths, classes):
        super().__init__()
        self.hidden = [nn.Linear(a, b) for a, b in zip(widths, widths[1:])]
        self.output = nn.Linear(widths[-1], classes)

    def forward(self, x):
        for layer in self.hidden:
            x = layer(x).relu()
        return self.output(x)


torch.manual_seed(SEED)
arm, radius = torch.randint(3, (1200,)), 0.2 + 1.8 * torch.rand(1200)
angle = arm * 2.094 + 3 * radius + 0.15 * torch.randn(1200)
points = torch.stack([radius * angle.cos(), radius * angle.sin()], 1)
model = MLP([2, 32, 32], 3)
opt = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(20):
    for i in torch.randperm(1000).split(50):
        loss = F.cross_entropy(model(points[i]), arm[i])
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    print("score", (model(points[1000:]).argmax(1) == arm[1000:]).float().mean().item())
