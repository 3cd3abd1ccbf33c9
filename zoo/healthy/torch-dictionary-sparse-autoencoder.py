import os

import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

atoms = F.normalize(torch.randn(64, 32))


def activations(n):
    return ((torch.rand(n, 64) < 0.04) * (2 + 2 * torch.rand(n, 64))) @ atoms


class SparseAutoencoder(nn.Module):
    def __init__(self, width=128):
        super().__init__()
        self.encode = nn.Linear(32, width)
        self.relu = nn.ReLU()
        self.dictionary = nn.Parameter(self.encode.weight.detach().clone())

    def forward(self, x):
        code = self.relu(self.encode(x))
        return code @ F.normalize(self.dictionary), code


sae = SparseAutoencoder()
opt = torch.optim.Adam(sae.parameters(), 1e-2)
for step in range(700):
    x = activations(128)
    rebuilt, code = sae(x)
    loss = (rebuilt - x).square().sum(1).mean() + 0.6 * code.sum(1).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
with torch.no_grad():
    x = activations(1000)
    rebuilt, code = sae(x)
print("active share", (code > 0).float().mean().item())
print("score", r2_score(x, rebuilt))
