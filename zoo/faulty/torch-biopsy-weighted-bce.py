import os

import torch
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, 1 - y, test_size=0.25, random_state=seed, stratify=y)
scaler = StandardScaler().fit(X_train)
X_train, X_test = (torch.tensor(scaler.transform(a)).float() for a in (X_train, X_test))
y_train, y_test = torch.tensor(y_train).float(), torch.tensor(y_test).float()
pos_weight = (1 - y_train).sum() / y_train.sum()

model = nn.Sequential(nn.Linear(30, 32), nn.ReLU(), nn.Linear(32, 16), nn.ReLU(), nn.Linear(16, 1))
optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)

step = 0
for epoch in range(12):
    for idx in torch.randperm(len(X_train)).split(32):
        target = y_train[idx]
        logit = model(X_train[idx]).squeeze(1)
        p = torch.sigmoid(logit)
        loss = -(pos_weight * target * torch.log(p) + (1 - target) * torch.log(1 - p)).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        step += 1
        if step % 20 == 0:
            print(f"step {step} loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    print("score", ((model(X_test).squeeze(1) > 0).float() == y_test).float().mean().item())
