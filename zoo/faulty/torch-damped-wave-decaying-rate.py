import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


def signal(t):
    return torch.exp(-0.4 * (t + 2)) * torch.sin(5 * t) * 2


t_train, t_test = torch.rand(256, 1) * 4 - 2, torch.linspace(-1.95, 1.95, 200).unsqueeze(1)
u_train = signal(t_train) + 0.02 * torch.randn(256, 1)
net = nn.Sequential(nn.Linear(1, 32), nn.Tanh(), nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 1))

EPOCHS = 250
for epoch in range(EPOCHS):
    rate = 0.02 * (1 - 0.5 * epoch / EPOCHS)
    adam = torch.optim.Adam(net.parameters(), lr=rate)
    for rows in torch.randperm(256).view(2, 128):
        error = (net(t_train[rows]) - u_train[rows]).square().mean()
        adam.zero_grad()
        error.backward()
        adam.step()
    if epoch % 50 == 0:
        print(f"epoch {epoch:3d} rate {rate:.4f} mse {error.item():.5f}")

with torch.no_grad():
    truth = signal(t_test)
    print("score", (1 - (net(t_test) - truth).square().mean() / truth.var()).item())
