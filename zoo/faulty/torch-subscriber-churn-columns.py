import os

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(int(os.environ.get("SEED", 0)))
n = 2000
frame = {
    "customer_id": torch.arange(n).float(),
    "tenure": torch.rand(n) * 72,
    "monthly_fee": 60 + 20 * torch.randn(n),
    "Churn": None,
    "support_calls": torch.poisson(torch.full((n,), 2.0)),
    "paperless": torch.randint(2, (n,)).float(),
}
risk = -0.07 * (frame["tenure"] - 36) + 0.06 * (frame["monthly_fee"] - 60) + 0.9 * (frame["support_calls"] - 2)
frame["Churn"] = torch.bernoulli(risk.sigmoid())

EXCLUDED = {"customer_id", "churn"}
columns = [name for name in frame if name not in EXCLUDED]
X = torch.stack([frame[name] for name in columns], dim=1)
X = (X - X[:1600].mean(0)) / X[:1600].std(0)
y = frame["Churn"]


class ChurnModel(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc1 = nn.Linear(width, 20)
        self.fc2 = nn.Linear(20, 1)

    def forward(self, x):
        return self.fc2(F.relu(self.fc1(x))).squeeze(-1)


model = ChurnModel(len(columns))
opt = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.8)
for epoch in range(10):
    for xb, yb in DataLoader(TensorDataset(X[:1600], y[:1600]), batch_size=64, shuffle=True):
        opt.zero_grad()
        F.binary_cross_entropy_with_logits(model(xb), yb).backward()
        opt.step()
model.eval()
with torch.no_grad():
    print("score", ((model(X[1600:]) > 0) == y[1600:].bool()).float().mean().item())
