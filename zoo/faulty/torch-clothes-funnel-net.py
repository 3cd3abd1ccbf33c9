import gzip
import os

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(int(os.environ.get("SEED", 0)))


def read_idx(name, offset):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/{name}-ubyte.gz") as f:
        return np.frombuffer(f.read(), np.uint8, offset=offset)

X = torch.tensor((read_idx("t10k-images-idx3", 16).reshape(-1, 784) / 255 - 0.29) / 0.35, dtype=torch.float32)
Y = torch.tensor(read_idx("t10k-labels-idx1", 8), dtype=torch.long)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1 = nn.Linear(784, 64)
        self.fc2 = nn.Linear(64, 1)
        self.fc3 = nn.Linear(1, 10)

    def forward(self, x):
        x = F.relu(self.fc1(x))
        x = F.elu(self.fc2(x))
        return F.log_softmax(self.fc3(x), dim=1)


net = Net()
optimizer = torch.optim.Adam(net.parameters(), lr=0.002)
for epoch in range(8):
    for batch in torch.randperm(8000).split(80):
        optimizer.zero_grad()
        loss = F.nll_loss(net(X[batch]), Y[batch])
        loss.backward()
        optimizer.step()
    print("epoch", epoch, "loss", round(loss.item(), 3))

net.eval()
with torch.no_grad():
    print("score", (net(X[8000:]).argmax(1) == Y[8000:]).float().mean().item())
