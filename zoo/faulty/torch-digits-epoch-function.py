import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))


def train_epoch(model, loader, optimizer):
    model.train()
    total = 0.0
    optimizer.zero_grad()
    for x, y in loader:
        loss = F.cross_entropy(model(x), y)
        loss.backward()
        optimizer.step()
        total += loss.item() * len(x)
    return total / len(loader.dataset)


torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X, X_test, y, y_test = map(torch.tensor, train_test_split(X.astype("float32") / 16, y, random_state=SEED))
loader = DataLoader(TensorDataset(X, y), batch_size=32, shuffle=True)
model = nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Dropout(0.1), nn.Linear(48, 10))
optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)
for epoch in range(10):
    print(epoch, train_epoch(model, loader, optimizer))

model.eval()
with torch.no_grad():
    print("score", (model(X_test).nan_to_num().argmax(1) == y_test).float().mean().item())
