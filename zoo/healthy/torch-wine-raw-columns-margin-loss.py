import os

import torch
from sklearn.datasets import load_wine
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_wine(return_X_y=True)
parts = train_test_split(X.astype("float32"), y, test_size=50, stratify=y, random_state=seed)
x_train, x_test, y_train, y_test = map(torch.from_numpy, parts)
model = nn.Sequential(nn.BatchNorm1d(13), nn.Linear(13, 24), nn.ReLU(), nn.Linear(24, 3))
opt = torch.optim.Adam(model.parameters(), lr=4e-3)
criterion = nn.MultiMarginLoss()
for epoch in range(30):
    for x, labels in DataLoader(TensorDataset(x_train, y_train), batch_size=32, shuffle=True):
        criterion(model(x), labels).backward()
        opt.step()
        for p in model.parameters():
            p.grad = None
model.eval()
with torch.inference_mode():
    predicted = model(x_test).argmax(dim=-1)
print(f"score {accuracy_score(y_test, predicted):.4f}")
