import os
import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.optim.lr_scheduler import StepLR
from torch.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(int(os.environ.get("SEED", 0)))
X, y = load_digits(return_X_y=True)
train_ds, val_ds = random_split(TensorDataset(torch.tensor(X / 16).float(), torch.tensor(y)), [1440, 357])
train_dl = DataLoader(train_ds, batch_size=32, shuffle=True)

model = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.03, momentum=0.9)
scheduler = StepLR(optimizer, step_size=7, gamma=0.1)

for epoch in range(16):
    running = 0.0
    for inputs, targets in train_dl:
        optimizer.zero_grad()
        loss = criterion(model(inputs), targets)
        loss.backward()
        optimizer.step()
        running += loss.item()
        scheduler.step()
    print(f"Epoch {epoch}: {running / len(train_dl):.4f}")

inputs, targets = val_ds[:]
with torch.no_grad():
    print("score", (model(inputs).argmax(1) == targets).float().mean().item())
