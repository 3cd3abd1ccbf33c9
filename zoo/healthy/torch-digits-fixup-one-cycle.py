import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)


class Fixup(nn.Module):
    def __init__(self, width, depth):
        super().__init__()
        self.inner, self.outer = nn.Linear(width, width), nn.Linear(width, width)
        nn.init.normal_(self.inner.weight, std=(2 / width / depth) ** 0.5)
        for p in (self.inner.bias, self.outer.weight, self.outer.bias):
            nn.init.zeros_(p)

    def forward(self, x):
        return x + self.outer(F.relu(self.inner(x)))


net = nn.Sequential(nn.Linear(64, 48), *[Fixup(48, 5) for _ in range(5)], nn.ReLU(), nn.Linear(48, 10))
nn.init.zeros_(net[-1].weight)
nn.init.zeros_(net[-1].bias)
loader = DataLoader(TensorDataset(x_train, y_train), batch_size=64, shuffle=True)
opt = torch.optim.AdamW(net.parameters())
schedule = torch.optim.lr_scheduler.OneCycleLR(opt, max_lr=0.015, epochs=14, steps_per_epoch=len(loader))
for epoch in range(14):
    for x, y in loader:
        opt.zero_grad()
        F.cross_entropy(net(x), y).backward()
        opt.step()
        schedule.step()
with torch.no_grad():
    print("score", (net(x_test).argmax(1) == y_test).float().mean().item())
