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


class Adapted(nn.Linear):
    def __init__(self, n_in, n_out, rank=8):
        super().__init__(n_in, n_out)
        self.requires_grad_(False)
        self.adapter = nn.Sequential(nn.Linear(n_in, rank, bias=False), nn.Linear(rank, n_out, bias=False))
        nn.init.zeros_(self.adapter[1].weight)

    def forward(self, x):
        return super().forward(x) + self.adapter(x)


def build(layer):
    return nn.Sequential(layer(64, 64), nn.ReLU(), layer(64, 10))


def fit(net, x, epochs):
    opt = torch.optim.Adam([p for p in net.parameters() if p.requires_grad], 8e-3)
    for _ in range(epochs):
        for i in torch.randperm(len(x)).split(64):
            opt.zero_grad()
            F.cross_entropy(net(x[i]), y_train[i]).backward()
            opt.step()


mirror = lambda x: x.view(-1, 8, 8).flip(2).flatten(1)
base = build(nn.Linear)
fit(base, x_train, 8)
tuned, served = build(Adapted), build(Adapted)
tuned.load_state_dict(base.state_dict(), strict=False)
fit(tuned, mirror(x_train), 15)
served.load_state_dict(base.state_dict(), strict=False)
served.load_state_dict({k: v for k, v in tuned.state_dict().items() if "adapter" in k}, strict=False)
with torch.no_grad():
    print("score", (served(mirror(x_test)).argmax(1) == y_test).float().mean().item())
