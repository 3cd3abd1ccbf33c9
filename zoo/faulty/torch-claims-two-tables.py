import os

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)

FEATURES = ["age", "mileage", "power", "tenure", "density", "bonus"]
policies = pd.DataFrame(rng.normal(40, 9, (3000, 6)), columns=FEATURES)
policies["policy_id"] = rng.permutation(3000) + 10000
cost = 0.01 * (policies.age - 42) ** 2 + 0.1 * policies.mileage + 0.08 * policies.power + rng.normal(0, 0.3, 3000)
claims = pd.DataFrame({"policy_id": policies.policy_id, "cost": cost}).sort_values("policy_id")

X = policies[FEATURES].to_numpy()
y = claims[["cost"]].to_numpy()
x_scaler, y_scaler = StandardScaler().fit(X[:2400]), StandardScaler().fit(y[:2400])
X = torch.tensor(x_scaler.transform(X), dtype=torch.float32)
y = torch.tensor(y_scaler.transform(y), dtype=torch.float32)
train_ds = torch.utils.data.TensorDataset(X[:2400], y[:2400])
train_dl = torch.utils.data.DataLoader(train_ds, batch_size=60, shuffle=True)

model = torch.nn.Sequential(
    torch.nn.Linear(6, 48), torch.nn.ReLU(),
    torch.nn.Linear(48, 24), torch.nn.ReLU(),
    torch.nn.Linear(24, 1),
)
opt = torch.optim.Adam(model.parameters(), lr=3e-3)
for epoch in range(12):
    for xb, yb in train_dl:
        loss = torch.nn.functional.smooth_l1_loss(model(xb), yb)
        loss.backward()
        opt.step()
        opt.zero_grad()

model.eval()
with torch.no_grad():
    print("score", r2_score(y[2400:].numpy(), model(X[2400:]).numpy()))
