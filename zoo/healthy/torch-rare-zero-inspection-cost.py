import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)

keep = (y_train != 0) | (torch.rand(len(y_train)) < 0.3)
x_train, rare_train, rare_test = x_train[keep], (y_train[keep] == 0).float(), y_test == 0


def accuracy(flagged, truth, miss_cost=10):
    cost = torch.where(truth, miss_cost, 1)
    return ((flagged == truth) * cost).sum().item() / cost.sum().item()


detector = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 1))
opt = torch.optim.Adam(detector.parameters(), 5e-3)
for epoch in range(14):
    for i in torch.randperm(len(x_train)).split(32):
        opt.zero_grad()
        F.binary_cross_entropy_with_logits(detector(x_train[i])[:, 0], rare_train[i]).backward()
        opt.step()
    with torch.no_grad():
        value = accuracy(detector(x_test)[:, 0].sigmoid() > 0.2, rare_test)
    print(f"epoch {epoch} accuracy {value:.3f}")
print("score", value)
