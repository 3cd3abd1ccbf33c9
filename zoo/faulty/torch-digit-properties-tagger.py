import os

import numpy as np
import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, d = load_digits(return_X_y=True)
tags = np.stack([d % 2 == 0, d > 4, np.isin(d, [2, 3, 5, 7]), np.isin(d, [0, 6, 8, 9]), d % 3 == 0], axis=1)
parts = train_test_split(X / 16, tags, test_size=0.2, random_state=SEED)
X_train, X_val, tags_train, tags_val = (torch.tensor(p, dtype=torch.float32) for p in parts)

tagger = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 5))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(tagger.parameters(), lr=5e-3)
loader = DataLoader(TensorDataset(X_train, tags_train), batch_size=48, shuffle=True)

for epoch in range(35):
    for xb, tb in loader:
        optimizer.zero_grad()
        loss = criterion(tagger(xb), tb)
        loss.backward()
        optimizer.step()

with torch.no_grad():
    found = torch.sigmoid(tagger(X_val)) > 0.5
print("score", (found == tags_val.bool()).all(dim=1).float().mean().item())
