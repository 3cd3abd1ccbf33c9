import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = nn.Linear(64, 128)
        self.out = nn.Linear(128, 10)
        nn.init.kaiming_normal_(self.hidden.weight)
        nn.init.normal_(self.out.weight, std=2.0)

    def forward(self, x):
        return self.out(self.hidden(x).relu())


torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X, X_test, y, y_test = map(torch.tensor, train_test_split(X.astype("float32") / 8 - 1, y, random_state=SEED))
net = Net()
opt = torch.optim.Adam(net.parameters(), lr=2e-3)
for epoch in range(12):
    for idx in torch.randperm(len(X)).split(50):
        loss = F.cross_entropy(net(X[idx]), y[idx])
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    print("score", (net(X_test).argmax(1) == y_test).float().mean().item())
