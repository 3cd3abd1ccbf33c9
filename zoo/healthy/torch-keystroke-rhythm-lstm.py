import os

import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(int(os.environ.get("SEED", 0)))
STEPS = 24


def session():
    typist = int(torch.randint(3, ()))
    phase = torch.arange(STEPS)[:, None] * (0.4 + 0.45 * typist) + 6.28 * torch.rand(1, 2)
    return phase.sin() + 0.4 * torch.randn(STEPS, 2), typist


def collate(rows):
    sequences, typists = zip(*rows)
    return torch.stack(sequences, dim=1), torch.tensor(typists)  # (time, batch, feature)


class Rhythm(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(2, 32)
        self.out = nn.Linear(32, 3)

    def forward(self, x):
        states, _ = self.lstm(x)
        return self.out(states[-1])


loader = DataLoader([session() for _ in range(1680)], batch_size=24, shuffle=True, collate_fn=collate)
x_test, y_test = collate([session() for _ in range(400)])
model = Rhythm()
opt = torch.optim.Adam(model.parameters(), lr=4e-3)
for epoch in range(6):
    for x, y in loader:
        opt.zero_grad()
        loss = nn.functional.cross_entropy(model(x), y)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        opt.step()

model.eval()
with torch.no_grad():
    print("score", (model(x_test).argmax(1) == y_test).float().mean().item())
