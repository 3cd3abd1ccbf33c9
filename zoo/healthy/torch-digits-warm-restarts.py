import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(int(os.environ.get("SEED", 0)))

digits = load_digits()
order = torch.randperm(len(digits.data))
x_train, x_test = torch.tensor(digits.data / 16, dtype=torch.float32)[order].split([1500, 297])
y_train, y_test = torch.tensor(digits.target)[order].split([1500, 297])

model = nn.Sequential(nn.Linear(64, 64), nn.BatchNorm1d(64), nn.ReLU(), nn.Linear(64, 10))
opt = torch.optim.SGD(model.parameters(), lr=0.25, momentum=0.9, weight_decay=2e-3)
schedule = torch.optim.lr_scheduler.CosineAnnealingWarmRestarts(opt, T_0=5)
loader = DataLoader(TensorDataset(x_train, y_train), batch_size=50, shuffle=True)
for epoch in range(20):
    for i, (x, y) in enumerate(loader, 1):
        loss = F.cross_entropy(model(x), y)
        opt.zero_grad()
        loss.backward()
        opt.step()
        schedule.step(epoch + i / len(loader))
model.eval()
with torch.inference_mode():
    predicted = model(x_test).argmax(dim=-1)
print(f"score {accuracy_score(y_test, predicted):.4f}")
