import os

import torch
from sklearn.datasets import load_iris
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(int(os.environ.get("SEED", 0)))
iris = load_iris()
x = torch.tensor(iris.data, dtype=torch.float32)
y = torch.tensor(iris.target)

cut = len(x) * 2 // 3
x_train, x_val = x[:cut], x[cut:]
y_train, y_val = y[:cut], y[cut:]
mean, std = x_train.mean(0), x_train.std(0)
loader = DataLoader(TensorDataset((x_train - mean) / std, y_train), batch_size=10, shuffle=True)

model = nn.Sequential(nn.Linear(4, 16), nn.ReLU(), nn.Linear(16, 3))
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(20):
    model.train()
    for xb, yb in loader:
        optimizer.zero_grad()
        loss_fn(model(xb), yb).backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        out = model((x_val - mean) / std)
        val_loss = loss_fn(out, y_val).item()
        val_acc = (out.argmax(1) == y_val).float().mean().item()
    print(f"epoch {epoch:2d} val_loss {val_loss:.3f} val_acc {val_acc:.3f}")
print("score", val_acc)
