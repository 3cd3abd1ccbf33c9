import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score
from torch import nn
from torch.utils.checkpoint import checkpoint

torch.manual_seed(int(os.environ.get("SEED", 0)))

digits = load_digits()
order = torch.randperm(len(digits.data))
x_train, x_test = torch.tensor(digits.data / 16, dtype=torch.float32)[order].split([1500, 297])
y_train, y_test = torch.tensor(digits.target)[order].split([1500, 297])

stem, head = nn.Linear(64, 48), nn.Linear(48, 10)
blocks = [nn.Sequential(nn.LayerNorm(48), nn.Linear(48, 48), nn.GELU(), nn.Dropout(0.1)) for _ in range(3)]
everything = nn.ModuleList([stem, *blocks, head])


def forward(x):
    h = stem(x)
    for block in blocks:
        h = h + (checkpoint(block, h, use_reentrant=True) if everything.training else block(h))
    return head(h)


opt = torch.optim.Adam(everything.parameters(), lr=3e-3)
for epoch in range(10):
    for i in torch.randperm(len(x_train)).split(75):
        F.cross_entropy(forward(x_train[i]), y_train[i]).backward()
        opt.step()
        opt.zero_grad()
everything.eval()
with torch.inference_mode():
    predicted = forward(x_test).argmax(dim=-1)
print(f"score {accuracy_score(y_test, predicted):.4f}")
