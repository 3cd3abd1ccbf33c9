import os
import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
pixels, digit = load_digits(return_X_y=True)
pixels, digit = torch.tensor(pixels / 16, dtype=torch.float), torch.tensor(digit)
seen, unseen = torch.randperm(len(digit)).split(1400)


class Branch(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.up, self.down = nn.Linear(width, width), nn.Linear(width, width)

    def forward(self, x):
        return x + self.down(F.relu(self.up(x)))


class Stage(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.branch = Branch(width)

    def forward(self, x):
        return x + self.branch(x)


net = nn.Sequential(nn.Linear(64, 32), *[Stage(32) for _ in range(12)], nn.Linear(32, 10))
sgd = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9)
for epoch in range(12):
    for ids in seen[torch.randperm(1400)].split(70):
        sgd.zero_grad()
        F.cross_entropy(net(pixels[ids]), digit[ids]).backward()
        sgd.step()

with torch.no_grad():
    print("score", (net(pixels[unseen]).nan_to_num().argmax(1) == digit[unseen]).float().mean().item())
