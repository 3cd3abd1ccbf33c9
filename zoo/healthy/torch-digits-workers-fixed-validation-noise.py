import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)


class Noisy(torch.utils.data.Dataset):
    def __init__(self, x, y, fixed):
        self.x, self.y, self.fixed = x, y, fixed

    def __len__(self):
        return len(self.x)

    def __getitem__(self, i):
        generator = torch.Generator().manual_seed(i) if self.fixed else None
        return self.x[i] + 0.1 * torch.randn(64, generator=generator), self.y[i]


train = DataLoader(Noisy(x_train, y_train, False), 64, shuffle=True, num_workers=2, persistent_workers=True)
valid = DataLoader(Noisy(x_test, y_test, True), 90, num_workers=2, persistent_workers=True)
net = nn.Sequential(nn.Linear(64, 96), nn.ReLU(), nn.Linear(96, 10))
opt = torch.optim.Adam(net.parameters(), 1e-2)
for epoch in range(7):
    net.train()
    for x, y in train:
        opt.zero_grad()
        F.cross_entropy(net(x), y).backward()
        opt.step()
    net.eval()
    losses, accuracies = [], []
    with torch.no_grad():
        for x, y in valid:
            logits = net(x)
            losses.append(F.cross_entropy(logits, y).item())
            accuracies.append(accuracy_score(y, logits.argmax(1)))
    print(epoch, np.mean(losses), np.mean(accuracies))
print("score", np.mean(accuracies))
