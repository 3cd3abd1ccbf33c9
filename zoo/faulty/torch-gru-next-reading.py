import os

import torch
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Forecaster(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(1, 16, batch_first=True)
        self.readout = nn.Linear(16, 1)

    def forward(self, window):
        _, h = self.gru(window)
        return self.readout(h[0])[:, 0]


torch.manual_seed(SEED)
t = torch.arange(1200.0)
series = torch.sin(t / 3.1) + 0.5 * torch.sin(t / 1.3) + 0.05 * torch.randn(1200)
windows = series.unfold(0, 11, 1).unsqueeze(-1)
past, future = windows[:, :-1], windows[:, -1]
model = Forecaster()
opt = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(10):
    for i in torch.randperm(900).split(45):
        error = model(past[i]) - future[i]
        loss = error.abs().mean()
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    print("score", r2_score(future[920:].flatten(), model(past[920:])))
