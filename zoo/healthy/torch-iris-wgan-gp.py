import os

import torch
from sklearn.datasets import load_iris
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

petals = torch.tensor(load_iris().data[:, [0, 2]], dtype=torch.float32)
petals = (petals - petals.mean(0)) / petals.std(0)
G = nn.Sequential(nn.Linear(4, 32), nn.LeakyReLU(0.2), nn.Linear(32, 2))
D = nn.Sequential(nn.Linear(2, 48), nn.LeakyReLU(0.2), nn.Linear(48, 48), nn.LeakyReLU(0.2), nn.Linear(48, 1))
opt_g = torch.optim.Adam(G.parameters(), lr=1e-3, betas=(0.5, 0.9))
opt_d = torch.optim.Adam(D.parameters(), lr=4e-3, betas=(0.5, 0.9))
for step in range(180):
    for _ in range(3):
        real = petals[torch.randint(150, (64,))]
        fake = G(torch.randn(64, 4)).detach()
        between = torch.lerp(real, fake, torch.rand(64, 1)).requires_grad_()
        (slope,) = torch.autograd.grad(D(between).sum(), between, create_graph=True)
        loss_d = D(fake).mean() - D(real).mean() + 0.3 * (slope.norm(dim=1) - 1).square().mean()
        D.zero_grad()
        loss_d.backward()
        opt_d.step()
    G.zero_grad()
    loss_g = -D(G(torch.randn(64, 4))).mean()
    loss_g.backward()
    opt_g.step()
with torch.no_grad():
    samples = G(torch.randn(1000, 4))
error = (samples.mean(0) - petals.mean(0)).abs().mean() + (samples.T.cov() - petals.T.cov()).abs().mean()
print(f"score {1 - error:.4f}")
