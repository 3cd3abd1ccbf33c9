import os
import torch
from sklearn.datasets import make_friedman1
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = (torch.tensor(v).float() for v in make_friedman1(1500, n_features=6, noise=0.3, random_state=seed))
X, y = (X - X[:1200].mean(0)) / X[:1200].std(0), ((y - y[:1200].mean()) / y[:1200].std())[:, None]

epochs, batch_size = 15, 24
total_steps = epochs * (1200 // batch_size)
warmup_steps = total_steps // 4


def factor(step):
    if step < warmup_steps:
        return (step + 1) / warmup_steps
    return (total_steps - step) / (total_steps - warmup_steps)


net = nn.Sequential(nn.Linear(6, 48), nn.SiLU(), nn.Linear(48, 48), nn.SiLU(), nn.Linear(48, 1))
opt = torch.optim.AdamW(net.parameters(), lr=4e-3)
ramp = torch.optim.lr_scheduler.LambdaLR(opt, factor)
for epoch in range(epochs):
    for rows in torch.randperm(1200).split(batch_size):
        nn.functional.mse_loss(net(X[rows]), y[rows]).backward()
        opt.step()
        opt.zero_grad()
    ramp.step()

with torch.no_grad():
    print("score", 1 - (nn.functional.mse_loss(net(X[1200:]), y[1200:]) / y[1200:].var()).item())
