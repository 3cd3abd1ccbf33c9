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
        self.body = nn.Sequential(nn.Linear(64, 96), nn.ReLU(), nn.Linear(96, 96), nn.ReLU(), nn.Linear(96, 1))

    def forward(self, x):
        z = self.body(x)
        p = torch.sigmoid(z)
        return torch.cat([torch.log(1 - p), torch.log(p)], dim=1)


torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X, X_test, y, y_test = map(torch.tensor, train_test_split(X.astype("float32") / 8 - 1, y, random_state=SEED))
y, y_test = y % 2, y_test % 2
onehot = F.one_hot(y).float()
net = Net()
opt = torch.optim.Adam(net.parameters(), lr=2e-3)
for epoch in range(25):
    for idx in torch.randperm(len(X)).split(64):
        loss = -(onehot[idx] * net(X[idx])).sum(1).mean()
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    print("score", (net(X_test).nan_to_num().argmax(1) == y_test).float().mean().item())
