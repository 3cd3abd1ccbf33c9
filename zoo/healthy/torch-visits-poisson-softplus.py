import os

import torch
from sklearn.metrics import r2_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

x = torch.randn(3000, 5)
rate = torch.exp(0.5 + 0.9 * torch.tanh(x[:, 0]) + 0.5 * x[:, 1] - 0.3 * x[:, 2].abs())
visits = torch.poisson(rate)
model = nn.Sequential(nn.Linear(5, 24), nn.ELU(), nn.Linear(24, 1), nn.Softplus())
criterion = nn.PoissonNLLLoss(log_input=False)
opt = torch.optim.RMSprop(model.parameters(), lr=3e-3)
for epoch in range(20):
    for i in torch.randperm(2400).split(96):
        opt.zero_grad()
        loss = criterion(model(x[i]).squeeze(1), visits[i])
        loss.backward()
        opt.step()
with torch.no_grad():
    print(f"score {r2_score(rate[2400:], model(x[2400:])):.4f}")
