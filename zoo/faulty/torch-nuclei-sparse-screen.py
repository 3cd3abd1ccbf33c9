import os
import torch
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = (torch.tensor(v).float() for v in load_breast_cancer(return_X_y=True))
X, X_val, y, y_val = train_test_split(X, y, test_size=0.25, random_state=seed)
mu, sd = X.mean(0), X.std(0)
X, X_val = (X - mu) / sd, (X_val - mu) / sd

screen = nn.Sequential(nn.Linear(30, 32), nn.ReLU(), nn.Linear(32, 1), nn.Flatten(0))
optimizer = torch.optim.Adam(screen.parameters(), lr=3e-3)
bce = nn.BCEWithLogitsLoss()
sparsity = 0.5

for epoch in range(30):
    for i in torch.randperm(len(X)).split(32):
        l1 = sum(p.abs().sum() for name, p in screen.named_parameters() if "weight" in name)
        loss = bce(screen(X[i]), y[i]) + sparsity * l1
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print("score", ((screen(X_val) > 0) == y_val.bool()).float().mean().item())
