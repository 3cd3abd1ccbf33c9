import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.checkpoint import checkpoint
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, Y = load_digits(return_X_y=True)
parts = train_test_split(X.astype("float32") / 16, Y, train_size=1500, stratify=Y, random_state=seed)
x_train, x_test, y_train, y_test = map(torch.from_numpy, parts)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Sequential(nn.Conv2d(1, 8, 3, padding=1), nn.GroupNorm(2, 8), nn.SiLU())
        self.second = nn.Sequential(nn.Conv2d(8, 16, 3, stride=2, padding=1), nn.SiLU(), nn.Flatten())
        self.head = nn.Linear(256, 10)

    def forward(self, x):
        h = checkpoint(self.first, x.view(-1, 1, 8, 8), use_reentrant=False)
        return checkpoint(lambda h: self.head(self.second(h)), h, use_reentrant=False)


net = Net()
opt = torch.optim.Adam(net.parameters(), lr=6e-3)
for epoch in range(7):
    for x, y in DataLoader(TensorDataset(x_train, y_train), batch_size=60, shuffle=True):
        net.zero_grad()
        F.cross_entropy(net(x), y).backward()
        opt.step()
net.eval()
with torch.no_grad():
    accuracy = (net(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
