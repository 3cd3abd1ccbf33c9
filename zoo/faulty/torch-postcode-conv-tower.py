import os
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.datasets import load_digits

torch.manual_seed(int(os.environ.get("SEED", 0)))
digits = load_digits()
order = torch.randperm(len(digits.target))
images = torch.tensor(digits.images, dtype=torch.float32)[order, None] / 16
labels = torch.tensor(digits.target)[order]


class Tower(nn.Module):
    def __init__(self, widths=(1, 12, 16, 16, 16)):
        super().__init__()
        self.convs = nn.ModuleList()
        for i, (cin, cout) in enumerate(zip(widths, widths[1:])):
            conv = nn.Conv2d(cin, cout, 3, stride=2 if i == 1 else 1, padding=1)
            conv.weight.data.normal_(0, 1)
            self.convs.append(conv)
        self.out = nn.Linear(widths[-1] * 16, 10)

    def forward(self, x):
        for conv in self.convs:
            x = F.relu(conv(x))
        return self.out(x.flatten(1))


tower = Tower()
adam = torch.optim.Adam(tower.parameters(), lr=2e-3)
for epoch in range(7):
    for batch in torch.randperm(1400).split(50):
        adam.zero_grad()
        F.cross_entropy(tower(images[batch]), labels[batch]).backward()
        adam.step()

with torch.no_grad():
    print("score", tower(images[1400:]).argmax(1).eq(labels[1400:]).float().mean().item())
