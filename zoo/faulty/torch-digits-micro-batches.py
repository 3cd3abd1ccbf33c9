import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

SEED = int(os.environ.get("SEED", 0))
MICRO, EVERY = 8, 6

torch.manual_seed(SEED)
digits = load_digits()
everything = TensorDataset(torch.tensor(digits.data).float() / 16, torch.tensor(digits.target))
train_set, test_set = random_split(everything, [1440, 357])
net = nn.Sequential(nn.Linear(64, 48), nn.GELU(), nn.Linear(48, 10))
opt = torch.optim.SGD(net.parameters(), lr=0.1, momentum=0.9)

for epoch in range(6):
    for i, (x, y) in enumerate(DataLoader(train_set, batch_size=MICRO, shuffle=True), start=1):
        net.zero_grad(set_to_none=False)
        loss = F.cross_entropy(net(x), y) / EVERY
        loss.backward()
        if i % EVERY == 0:
            opt.step()

x, y = test_set[:]
with torch.no_grad():
    print("score", (net(x).argmax(1) == y).float().mean().item())
