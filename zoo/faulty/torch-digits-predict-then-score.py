import os

import numpy as np
import torch
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X / 16, y, test_size=0.2, random_state=SEED)


def as_loader(features, labels):
    dataset = TensorDataset(torch.Tensor(features), torch.as_tensor(labels))
    return DataLoader(dataset, batch_size=40, shuffle=True)


def predict(model, loader):
    model.eval()
    with torch.no_grad():
        return np.concatenate([model(batch).argmax(1).numpy() for batch, _ in loader])


model = nn.Sequential(nn.Linear(64, 72), nn.ReLU(), nn.Dropout(0.1), nn.Linear(72, 10))
optimizer = torch.optim.AdamW(model.parameters(), lr=4e-3)
train_loader = as_loader(X_train, y_train)
test_loader = as_loader(X_test, y_test)
for epoch in range(10):
    for features, labels in train_loader:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(features), labels)
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch + 1}/10 loss {loss.item():.4f}")

y_pred = predict(model, test_loader)
print("score", accuracy_score(y_test, y_pred))
