import os
import torch
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from sklearn.preprocessing import scale
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = (torch.tensor(scale(v)).float() for v in make_friedman1(1300, n_features=7, noise=0.3, random_state=seed))


class Regressor(nn.Module):
    def __init__(self, *sizes):
        super().__init__()
        self.hidden = [nn.Linear(a, b) for a, b in zip(sizes, sizes[1:])]
        self.out = nn.Linear(sizes[-1], 1)

    def forward(self, x):
        for layer in self.hidden:
            x = layer(x).relu()
        return self.out(x)


model = Regressor(7, 48, 32)
optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
for epoch in range(35):
    for batch in torch.randperm(1000).split(50):
        residual = model(X[batch]) - y[batch]
        loss = residual.pow(2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print("score", r2_score(y[1000:], model(X[1000:])))
