import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
soil, weather = torch.randn(3000, 6), torch.randn(3000, 4)
harvest = 0.6 * soil[:, :1] + 0.4 * soil[:, 1:2].abs() + torch.tanh(weather[:, :1] + 0.5 * weather[:, 1:2])
harvest = harvest - 0.3 + 0.1 * torch.randn(3000, 1)


def mlp(d_in, d_out):
    return nn.Sequential(nn.Linear(d_in, 32), nn.GELU(), nn.Linear(32, d_out))


class Fusion(nn.Module):
    def __init__(self):
        super().__init__()
        self.soil, self.weather, self.refine = mlp(6, 24), mlp(4, 24), mlp(24, 24)
        self.weather_gate = nn.Parameter(torch.zeros(1))
        self.refine_gate = nn.Parameter(torch.zeros(1))
        self.head = nn.Linear(24, 1)

    def forward(self, soil, weather):
        h = self.soil(soil) + self.weather_gate.tanh() * self.weather(weather)
        h = h + self.refine_gate * self.refine(h)
        return self.head(h)


model = Fusion()
opt = torch.optim.Adam(model.parameters(), lr=3e-3)
for epoch in range(12):
    for i in torch.randperm(2500).split(50):
        loss = nn.functional.mse_loss(model(soil[i], weather[i]), harvest[i])
        opt.zero_grad()
        loss.backward()
        opt.step()

model.eval()
with torch.no_grad():
    error = (model(soil[2500:], weather[2500:]) - harvest[2500:]).square().mean()
print("score", 1 - (error / harvest[2500:].var()).item())
