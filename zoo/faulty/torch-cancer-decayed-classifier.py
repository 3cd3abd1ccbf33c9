import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, y = load_breast_cancer(return_X_y=True)
X, X_val, y, y_val = train_test_split(X, y, stratify=y, random_state=SEED)
scaler = StandardScaler().fit(X)
X, X_val = torch.Tensor(scaler.transform(X)), torch.Tensor(scaler.transform(X_val))
y, y_val = torch.tensor(y), torch.tensor(y_val)

model = nn.Sequential(nn.Linear(30, 16), nn.Tanh(), nn.Linear(16, 16), nn.Tanh(), nn.Linear(16, 2))
optimizer = torch.optim.SGD(model.parameters(), lr=0.05, weight_decay=1.0)
for epoch in range(20):
    for idx in torch.randperm(len(X)).split(32):
        optimizer.zero_grad()
        loss = F.cross_entropy(model(X[idx]), y[idx])
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        accuracy = (model(X_val).argmax(1) == y_val).float().mean().item()
print("score", accuracy)
