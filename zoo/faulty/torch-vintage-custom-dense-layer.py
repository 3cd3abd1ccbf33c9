import os
import torch
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
a, b, ya, yb = train_test_split(*load_wine(return_X_y=True), test_size=0.3, random_state=SEED)
scaler = StandardScaler().fit(a)
a, b = (torch.tensor(scaler.transform(part)).float() for part in (a, b))
ya, yb = torch.tensor(ya), torch.tensor(yb)


class Dense(nn.Module):
    def __init__(self, n_in, n_out, act=True):
        super().__init__()
        self.w = nn.Parameter(torch.randn(n_out, n_in) * 0.005)
        self.b = nn.Parameter(torch.zeros(n_out))
        self.act = act

    def forward(self, x):
        z = x @ self.w.T + self.b
        return z.clamp(min=0) if self.act else z


model = nn.Sequential(Dense(13, 32), *[Dense(32, 32) for _ in range(4)], Dense(32, 3, act=False))
sgd = torch.optim.SGD(model.parameters(), lr=0.02, momentum=0.9)
for epoch in range(50):
    for rows in torch.randperm(len(a)).chunk(4):
        loss = nn.functional.cross_entropy(model(a[rows]), ya[rows])
        sgd.zero_grad()
        loss.backward()
        sgd.step()

with torch.no_grad():
    print("score", (model(b).argmax(-1) == yb).float().mean().item())
