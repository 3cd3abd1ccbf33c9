import os

import numpy as np
import torch
import torch.nn as nn
from sklearn.preprocessing import StandardScaler

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
gen = np.random.default_rng(SEED)


def fetch_applications(n):
    age = gen.uniform(20, 70, n)
    income = gen.lognormal(10.6, 0.35, n)
    debt = gen.uniform(0, 40000, n)
    tenure = gen.gamma(3, 2, n)
    late = gen.poisson(1.0, n)
    risk = 5 * debt / income + 0.9 * late - 0.03 * age - 0.1 * tenure + gen.normal(0, 0.4, n)
    tenure = np.where(gen.random(n) < 0.01, np.nan, tenure)
    return np.column_stack([age, income, debt, tenure, late]), (risk > 1.5).astype(int)


table, defaulted = fetch_applications(3000)
split = 2400
scaler = StandardScaler().fit(table[:split])
features = torch.as_tensor(scaler.transform(table), dtype=torch.float32)
target = torch.as_tensor(defaulted)
loader = torch.utils.data.DataLoader(
    torch.utils.data.TensorDataset(features[:split], target[:split]), batch_size=64, shuffle=True
)

net = nn.Sequential(nn.Linear(5, 32), nn.LeakyReLU(), nn.Linear(32, 16), nn.LeakyReLU(), nn.Linear(16, 2))
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(net.parameters(), lr=0.002)

for t in range(14):
    for X, y in loader:
        loss = loss_fn(net(X), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"Epoch {t + 1}  loss: {loss.item():>7f}")

net.eval()
with torch.no_grad():
    decision = net(features[split:]).argmax(1)
print("score", (decision == target[split:]).float().mean().item())
