import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_wine(return_X_y=True)
scores = []
for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
    scaled = torch.tensor(StandardScaler().fit(X[train]).transform(X), dtype=torch.float32)
    labels = torch.tensor(y)
    model = nn.Sequential(nn.Linear(13, 24), nn.ReLU(), nn.Dropout(0.1), nn.Linear(24, 3))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    loader = DataLoader(TensorDataset(scaled[train], labels[train]), batch_size=36, shuffle=True)
    for epoch in range(15):
        for xb, yb in loader:
            optimizer.zero_grad()
            F.cross_entropy(model(xb), yb).backward()
            optimizer.step()
    model.eval()
    with torch.no_grad():
        scores.append((model(scaled[test]).argmax(1) == labels[test]).float().mean().item())
print(f"score {np.mean(scores):.4f}")
