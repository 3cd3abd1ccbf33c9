import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
ATOMS = 5


def simulate(n):
    coords = torch.randn(n, ATOMS, 3) * 0.8
    i, j = torch.triu_indices(ATOMS, ATOMS, 1)
    r = (coords[:, i] - coords[:, j]).norm(dim=-1)
    return coords, (2 * torch.exp(-r) - torch.exp(-(r - 1.5) ** 2)).sum(1)


class PairPotential(nn.Module):
    """Sums a learned function of the distance over all pairs of atoms."""

    def __init__(self, n_basis=12):
        super().__init__()
        self.metric = nn.Parameter(torch.eye(3))
        self.register_buffer("centres", torch.linspace(0, 4, n_basis))
        self.register_buffer("pairs", torch.ones(ATOMS, ATOMS).triu(1))
        self.mlp = nn.Sequential(nn.Linear(n_basis, 32), nn.SiLU(), nn.Linear(32, 1))

    def forward(self, coords):
        z = coords @ self.metric
        delta = z[:, :, None] - z[:, None]
        dist = torch.sqrt(delta.pow(2).sum(-1))
        basis = torch.exp(-4 * (dist[..., None] - self.centres) ** 2)
        return (self.mlp(basis).squeeze(-1) * self.pairs).sum((1, 2))


coords, energy = simulate(2000)
energy = (energy - energy[:1600].mean()) / energy[:1600].std()
potential = PairPotential()
opt = torch.optim.Adam(potential.parameters(), lr=4e-3)

for epoch in range(12):
    for batch in torch.randperm(1600).chunk(40):
        loss = nn.functional.smooth_l1_loss(potential(coords[batch]), energy[batch])
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(f"{epoch:3d} {loss.item():.5f}")

potential.eval()
with torch.no_grad():
    residual = (potential(coords[1600:]) - energy[1600:]).abs()
print("score", (residual < 0.25).float().mean().item())
