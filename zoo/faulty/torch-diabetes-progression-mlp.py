import os

import torch
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, y = load_diabetes(return_X_y=True)
X_tr, X_te, y_tr, y_te = train_test_split(X, y, random_state=SEED + 1)
sx, mu, sigma = StandardScaler().fit(X_tr), y_tr.mean(), y_tr.std()
inputs = torch.tensor(sx.transform(X_tr), dtype=torch.float32)
targets = torch.tensor((y_tr - mu) / sigma, dtype=torch.float32)

model = nn.Sequential(nn.Linear(10, 16), nn.Tanh(), nn.Linear(16, 1))
criterion = nn.MSELoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.02)
for epoch in range(20):
    for xb, yb in DataLoader(TensorDataset(inputs, targets), batch_size=32, shuffle=True):
        outputs = model(xb)
        loss = criterion(outputs, yb)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

with torch.no_grad():
    predicted = model(torch.tensor(sx.transform(X_te), dtype=torch.float32)).numpy().ravel()
print("score", r2_score(y_te, predicted * sigma + mu))
