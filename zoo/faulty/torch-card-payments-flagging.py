import os

import torch
from sklearn.metrics import balanced_accuracy_score
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(int(os.environ.get("SEED", 0)))


def payments(n):
    fraud = (torch.rand(n, 1) < 0.015).float()
    return torch.randn(n, 6) + fraud * torch.tensor([0.8, -0.7, 0.6, 0.4, 0.0, 0.0]), fraud


x_train, y_train = payments(8000)
x_test, y_test = payments(4000)
loader = DataLoader(TensorDataset(x_train, y_train), batch_size=200, shuffle=True)
model = nn.Sequential(nn.Linear(6, 12), nn.ReLU(), nn.Linear(12, 1))
criterion = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005)

for epoch in range(8):
    correct = 0
    for x, y in loader:
        logits = model(x)
        loss = criterion(logits, y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        correct += ((logits > 0) == y.bool()).sum().item()
    print(f"epoch {epoch}: accuracy {correct / len(x_train):.4f}")

model.eval()
with torch.no_grad():
    flagged = (model(x_test) > 0).float()
print("flagged", int(flagged.sum()))
print("score", balanced_accuracy_score(y_test.ravel(), flagged.ravel()))
