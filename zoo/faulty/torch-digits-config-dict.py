import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))

config = {"hidden": 48, "lr": 1e-6, "batch": 50, "epochs": 14}

torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X, X_test, y, y_test = map(torch.tensor, train_test_split(X.astype("float32") / 16, y, random_state=SEED))
loader = DataLoader(TensorDataset(X, y), batch_size=config["batch"], shuffle=True)
model = nn.Sequential(nn.Linear(64, config["hidden"]), nn.ReLU(), nn.Linear(config["hidden"], 10))
optimizer = torch.optim.SGD(model.parameters(), lr=config["lr"], momentum=0.9)

for epoch in range(config["epochs"]):
    for xb, yb in loader:
        optimizer.zero_grad()
        loss = F.cross_entropy(model(xb), yb)
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print("score", (model(X_test).argmax(1) == y_test).float().mean().item())
