import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


def waves(n):
    t = torch.arange(161.0)[None, :, None]
    return torch.sin(t * (0.3 + 0.4 * torch.rand(n, 1, 1)) + 6.28 * torch.rand(n, 1, 1)) + 0.03 * torch.randn(n, 161, 1)


class Forecaster(nn.Module):
    def __init__(self):
        super().__init__()
        self.start = nn.Parameter(torch.zeros(2, 1, 1, 24))
        self.lstm = nn.LSTM(1, 24, batch_first=True)
        self.out = nn.Linear(24, 1)

    def forward(self, x, state=None):
        if state is None:
            state = tuple(self.start.repeat(1, 1, len(x), 1))
        h, state = self.lstm(x, state)
        return self.out(h), state


model, train, test = Forecaster(), waves(24), waves(16)
opt = torch.optim.Adam(model.parameters(), lr=1e-2)
for epoch in range(20):
    state = None
    for t in range(0, 160, 16):
        guess, state = model(train[:, t : t + 16], state)
        state = tuple(s.detach() for s in state)
        opt.zero_grad()
        F.mse_loss(guess, train[:, t + 1 : t + 17]).backward()
        opt.step()
model.eval()
with torch.no_grad():
    print(f"score {1 - F.mse_loss(model(test[:, :-1])[0], test[:, 1:]) / test.var():.4f}")
