import os

import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def sequences(n, length=16):
    bit = torch.randint(2, (n,)).float()
    x = torch.cat([torch.randn(n, length, 1), torch.zeros(n, length, 1)], 2)
    when = torch.randint(4, (n,))
    x[torch.arange(n), when] = torch.stack([4 * bit - 2, torch.full((n,), 3.0)], 1)
    return x, bit


class Latch(nn.Module):
    def __init__(self, size=16):
        super().__init__()
        self.keep, self.write, self.read = nn.Linear(size + 2, size), nn.Linear(size + 2, size), nn.Linear(size, 1)
        nn.init.constant_(self.keep.bias, 4.0)

    def forward(self, x):
        h = x.new_zeros(len(x), self.read.in_features)
        for frame in x.unbind(1):
            both = torch.cat([frame, h], 1)
            gate = torch.sigmoid(self.keep(both))
            h = gate * h + (1 - gate) * torch.tanh(self.write(both))
        return self.read(h).squeeze(1)


model = Latch()
opt = torch.optim.Adam(model.parameters(), 2e-2)
for step in range(300):
    x, bit = sequences(32)
    bit = torch.where(torch.rand(32) < 0.001, 1 - bit, bit)
    opt.zero_grad()
    F.binary_cross_entropy_with_logits(model(x), bit).backward()
    nn.utils.clip_grad_norm_(model.parameters(), 0.02)
    opt.step()
with torch.no_grad():
    x, bit = sequences(500)
    print("score", ((model(x) > 0) == bit).float().mean().item())
