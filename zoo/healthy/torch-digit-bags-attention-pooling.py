import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

digits = load_digits()
order = torch.randperm(len(digits.data))
x_train, x_test = torch.tensor(digits.data / 16, dtype=torch.float32)[order].split([1500, 297])
y_train, y_test = torch.tensor(digits.target)[order].split([1500, 297])


def bags(x, y, n):
    members = torch.randint(len(x), (n, 8))
    present = torch.arange(8) < torch.randint(4, 9, (n, 1))
    return x[members] * present[..., None], present, ((y[members] == 0) & present).any(1).float()


class Pool(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Sequential(nn.Linear(64, 32), nn.ReLU())
        self.attend, self.decide = nn.Linear(32, 1), nn.Linear(32, 1)

    def forward(self, x, present):
        h = self.embed(x)
        weights = torch.softmax(self.attend(h).masked_fill(~present[..., None], float("-inf")), dim=1)
        return (weights * self.decide(h)).sum((1, 2))


model = Pool()
opt = torch.optim.Adam(model.parameters(), lr=5e-3)
for step in range(300):
    x, present, label = bags(x_train, y_train, 32)
    opt.zero_grad()
    F.binary_cross_entropy_with_logits(model(x, present), label).backward()
    opt.step()
x, present, label = bags(x_test, y_test, 400)
model.eval()
with torch.no_grad():
    print(f"score {((model(x, present) > 0) == label.bool()).float().mean():.4f}")
