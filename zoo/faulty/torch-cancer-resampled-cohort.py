import os

import numpy as np
import torch
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.utils import resample
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)


def balance(X, y):
    extra = resample(X[y == 0], n_samples=int((y == 1).sum() - (y == 0).sum()), random_state=seed)
    return np.vstack([X, extra]), np.concatenate([y, np.zeros(len(extra), int)])


X, y = load_breast_cancer(return_X_y=True)
X, y = balance(X, y)
X_train, X_val, y_train, y_val = train_test_split(X, y, test_size=0.3, random_state=seed)
scaler = StandardScaler().fit(X_train)
X_train, X_val = (torch.tensor(scaler.transform(a), dtype=torch.float32) for a in (X_train, X_val))
y_train, y_val = torch.tensor(y_train), torch.tensor(y_val)

model = nn.Sequential(nn.Linear(30, 32), nn.ReLU(), nn.Linear(32, 2))
optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)
criterion = nn.CrossEntropyLoss()
for epoch in range(15):
    model.train()
    for idx in torch.randperm(len(X_train)).split(32):
        optimizer.zero_grad()
        criterion(model(X_train[idx]), y_train[idx]).backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        val_acc = (model(X_val).argmax(1) == y_val).float().mean().item()
    print(f"epoch {epoch} val_acc {val_acc:.4f}")
print("score", val_acc)
