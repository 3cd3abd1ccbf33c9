import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(int(os.environ.get("SEED", 0)))

bunch = load_digits()
dataset = TensorDataset(torch.Tensor(bunch.images / 16.0).unsqueeze(1), torch.LongTensor(bunch.target))
train_ds, val_ds = random_split(dataset, [1400, 397])
train_dl = DataLoader(train_ds, batch_size=50, shuffle=True)
val_dl = DataLoader(val_ds, batch_size=100)


class ConvNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 16, 3, padding=1)
        self.drop1 = nn.Dropout(0.4)
        self.fc1 = nn.Linear(16 * 4 * 4, 64)
        self.drop2 = nn.Dropout(0.5)
        self.fc2 = nn.Linear(64, 10)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv(x)), 2)
        x = F.relu(self.fc1(self.drop1(torch.flatten(x, 1))))
        return self.fc2(self.drop2(x))


def check_accuracy(loader, model):
    num_correct = 0
    with torch.no_grad():
        for x, y in loader:
            _, predictions = model(x).max(1)
            num_correct += int((predictions == y).sum())
    return num_correct / len(loader.dataset)


model = ConvNet()
optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
for epoch in range(20):
    model.train()
    for data, targets in train_dl:
        loss = F.cross_entropy(model(data), targets)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    acc = check_accuracy(val_dl, model)
    print(f"epoch {epoch}: loss {loss.item():.3f}, validation {100 * acc:.1f}%")

print("score", acc)
