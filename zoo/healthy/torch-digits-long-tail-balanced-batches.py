import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)

keep = torch.cat([(y_train == c).nonzero().flatten()[: int(130 * 0.82**c)] for c in range(10)])
x_train, y_train = x_train[keep], y_train[keep]


class BalancedBatches(torch.utils.data.Sampler):
    def __init__(self, labels, per_class):
        self.pools = [(labels == c).nonzero().flatten() for c in labels.unique()]
        self.per_class = per_class

    def __len__(self):
        return 20

    def __iter__(self):
        for _ in range(len(self)):
            yield torch.cat([p[torch.randperm(len(p))[: self.per_class]] for p in self.pools]).tolist()


loader = DataLoader(TensorDataset(x_train, y_train), batch_sampler=BalancedBatches(y_train, 5))
net = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10))
opt = torch.optim.Adam(net.parameters(), 5e-3)
for epoch in range(15):
    for x, y in loader:
        opt.zero_grad()
        F.cross_entropy(net(x), y).backward()
        opt.step()
with torch.no_grad():
    print("score", balanced_accuracy_score(y_test, net(x_test).argmax(1)))
