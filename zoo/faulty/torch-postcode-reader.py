import os

import torch
import torch.nn as nn
from sklearn.datasets import load_digits

torch.manual_seed(int(os.environ.get("SEED", 0)))

digits = load_digits()
order = torch.randperm(len(digits.data))
images = torch.tensor(digits.data / 16, dtype=torch.float32)[order]
labels = torch.tensor(digits.target)[order]
n_train = 1400


class Reader(nn.Module):
    def __init__(self, sizes):
        super().__init__()
        blocks = []
        for n_in, n_out in zip(sizes[:-1], sizes[1:]):
            blocks += [nn.Linear(n_in, n_out), nn.ReLU()]
        self.body = nn.Sequential(*blocks)
        self.head = nn.Linear(sizes[-1], 10)
        self.apply(self.reset)

    @staticmethod
    def reset(m):
        if isinstance(m, nn.Linear):
            nn.init.normal_(m.weight)
            nn.init.zeros_(m.bias)

    def forward(self, x):
        return self.head(self.body(x))


reader = Reader([64, 128, 96, 64, 64])
optim = torch.optim.Adam(reader.parameters(), lr=1e-3)
xent = nn.CrossEntropyLoss()

for ep in range(14):
    history = []
    for ids in torch.randperm(n_train).split(50):
        optim.zero_grad()
        cost = xent(reader(images[ids]), labels[ids])
        cost.backward()
        optim.step()
        history.append(cost.item())
    print("ep", ep, "cost", round(sum(history) / len(history), 4))

reader.eval()
with torch.no_grad():
    guess = reader(images[n_train:]).argmax(dim=1)
print("score", guess.eq(labels[n_train:]).float().mean().item())
