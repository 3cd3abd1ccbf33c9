import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
sheet, cultivar = load_wine(return_X_y=True)
sheet[np.random.default_rng(SEED).choice(178, 4, replace=False), 4] = np.nan
a, b, ya, yb = train_test_split(sheet, cultivar, random_state=SEED)
scaler = StandardScaler().fit(a)


def prepare(rows):
    return torch.tensor(scaler.transform(rows), dtype=torch.float32)


loader = DataLoader(TensorDataset(prepare(a), torch.tensor(ya)), batch_size=12, shuffle=True)
model = nn.Sequential(nn.Linear(13, 20), nn.ReLU(), nn.Linear(20, 3))
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
for epoch in range(15):
    for xb, yb_train in loader:
        optimizer.zero_grad()
        loss = F.cross_entropy(model(xb), yb_train)
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print("score", (model(prepare(b)).nan_to_num().argmax(1).numpy() == yb).mean())
