import itertools
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, Y = load_digits(return_X_y=True)
parts = train_test_split(X.astype("float32") / 16, Y, train_size=1500, stratify=Y, random_state=seed)
x_train, x_test, y_train, y_test = map(torch.from_numpy, parts)

TASKS = {"digit": (10, lambda y: y), "odd": (2, lambda y: y % 2), "third": (3, lambda y: y % 3)}


class Shared(nn.Module):
    def __init__(self):
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(64, 80), nn.ReLU())
        self.heads = nn.ModuleDict({name: nn.Linear(80, size) for name, (size, _) in TASKS.items()})

    def forward(self, x):
        h = self.trunk(x)
        return {name: head(h) for name, head in self.heads.items()}


model = Shared()
opt = torch.optim.Adam(model.parameters(), lr=6e-3)
turns = itertools.cycle(TASKS.items())
for epoch in range(25):
    for i in torch.randperm(len(x_train)).split(50):
        name, (_, relabel) = next(turns)
        opt.zero_grad()
        F.cross_entropy(model(x_train[i])[name], relabel(y_train[i])).backward()
        opt.step()
model.eval()
with torch.no_grad():
    outputs = model(x_test)
hits = [outputs[name].argmax(1) == relabel(y_test) for name, (_, relabel) in TASKS.items()]
print(f"score {torch.cat(hits).float().mean():.4f}")
