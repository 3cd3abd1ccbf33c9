import os

import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Tide(nn.Module):
    def __init__(self, sizes=(1, 48, 48, 1)):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(i, o) for i, o in zip(sizes, sizes[1:]))

    def forward(self, t):
        for layer in self.layers:
            t = F.softplus(layer(t), beta=4)
        return t


torch.manual_seed(SEED)
hours = torch.rand(800, 1) * 4 - 2
level = torch.sin(2 * hours) + 0.3 * hours + 0.05 * torch.randn(800, 1)
model = Tide()
opt = torch.optim.Adam(model.parameters(), lr=0.01)
for step in range(400):
    pick = torch.randint(600, (100,))
    loss = F.mse_loss(model(hours[pick]), level[pick])
    opt.zero_grad()
    loss.backward()
    opt.step()

with torch.no_grad():
    print("score", 1 - (F.mse_loss(model(hours[600:]), level[600:]) / level[600:].var()).item())
