import os

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)

N, T, C = 2000, 20, 3
state = rng.integers(0, 4, N)
freq = (0.3 + 0.35 * state)[:, None, None]
signal = np.sin(freq * np.arange(T)[None, :, None] + rng.uniform(0, 6.28, (N, 1, C)))
X = torch.tensor(signal + 0.3 * rng.normal(size=signal.shape), dtype=torch.float32)
y = torch.tensor(state)
loader = DataLoader(TensorDataset(X[:1600], y[:1600]), batch_size=32, shuffle=True)


class GearNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(C, 32)
        self.fc = nn.Linear(32, 4)

    def forward(self, x):
        b, t, c = x.shape
        x = x.reshape(t, b, c)
        _, h = self.gru(x)
        return self.fc(h[-1])


model = GearNet()
opt = torch.optim.Adam(model.parameters(), lr=5e-3)
criterion = nn.CrossEntropyLoss()
for epoch in range(7):
    for xb, yb in loader:
        opt.zero_grad()
        loss = criterion(model(xb), yb)
        loss.backward()
        opt.step()
    print(epoch, round(loss.item(), 4))

model.eval()
with torch.no_grad():
    print("score", (model(X[1600:]).argmax(1) == y[1600:]).float().mean().item())
