import os

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

SEED = int(os.environ.get("SEED", 0))


class Visits(torch.utils.data.Dataset):
    def __init__(self, days):
        self.weather = torch.randn(days, 4)
        counts = torch.poisson(torch.exp(2.6 + 0.6 * self.weather[:, 0] - 0.5 * self.weather[:, 1].tanh()))
        self.target = torch.log(counts) - 2.5

    def __len__(self):
        return len(self.target)

    def __getitem__(self, i):
        return {"weather": self.weather[i], "visits": self.target[i]}


torch.manual_seed(SEED)
train, test = Visits(2000), Visits(300)
net = nn.Sequential(nn.Linear(4, 24), nn.Tanh(), nn.Linear(24, 1))
opt = torch.optim.Adam(net.parameters(), lr=5e-3)
for epoch in range(6):
    for batch in DataLoader(train, batch_size=40, shuffle=True):
        loss = F.mse_loss(net(batch["weather"]).view(-1), batch["visits"])
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    r2 = 1 - F.mse_loss(net(test.weather).view(-1), test.target) / test.target.var()
print("score", r2.nan_to_num(0, 0, 0).item())
