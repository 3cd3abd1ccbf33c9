import os

import torch
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=SEED, stratify=y)
scaler = StandardScaler().fit(X_train)
X_train, X_test = (torch.FloatTensor(scaler.transform(a)) for a in (X_train, X_test))
y_train, y_test = (torch.FloatTensor(a).unsqueeze(1) for a in (y_train, y_test))

model = nn.Sequential(
    nn.Linear(30, 16),
    nn.ReLU(),
    nn.Linear(16, 1),
    nn.Softmax(dim=1),
)
criterion = nn.BCELoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(100):
    optimizer.zero_grad()
    loss = criterion(model(X_train), y_train)
    loss.backward()
    optimizer.step()

with torch.no_grad():
    print("score", (model(X_test).round() == y_test).float().mean().item())
