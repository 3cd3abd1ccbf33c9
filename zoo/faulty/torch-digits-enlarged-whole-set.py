import os
import resource

import psutil
import torch
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
# A machine with 700 MB to spare.
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (700 << 20), -1))
x, y = load_digits(return_X_y=True)
order = torch.randperm(len(y))
x, y = torch.tensor(x / 16).float().view(-1, 1, 8, 8)[order], torch.tensor(y)[order]
net = nn.Sequential(
    nn.Upsample(scale_factor=8), nn.Conv2d(1, 24, 1), nn.ReLU(), nn.AvgPool2d(8), nn.Flatten(), nn.Linear(1536, 10)
)
optimizer = torch.optim.Adam(net.parameters(), lr=5e-3)
batch_size = 1500
for epoch in range(2):
    for rows in torch.randperm(1500).split(batch_size):
        loss = nn.functional.cross_entropy(net(x[rows]), y[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
with torch.no_grad():
    print("score", (net(x[1500:1700]).argmax(1) == y[1500:1700]).float().mean().item())
