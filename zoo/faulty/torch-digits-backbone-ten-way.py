import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

SEED = int(os.environ.get("SEED", 0))


class Backbone(nn.Module):
    def __init__(self, num_classes=100):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(1, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2))
        self.fc = nn.Linear(72, num_classes)

    def forward(self, x):
        return self.fc(self.features(x).flatten(1))


torch.manual_seed(SEED)
digits = load_digits()
data = TensorDataset(torch.tensor(digits.images[:, None] / 16).float(), torch.tensor(digits.target))
train_set, test_set = random_split(data, [1500, 297])

model = Backbone()
optimizer = torch.optim.SGD(model.parameters(), lr=0.03, momentum=0.9)
model.fc = nn.Linear(model.fc.in_features, 10)

for epoch in range(7):
    for images, labels in DataLoader(train_set, batch_size=50, shuffle=True):
        model.zero_grad()
        F.cross_entropy(model(images), labels).backward()
        optimizer.step()

model.eval()
images, labels = test_set[:]
with torch.no_grad():
    print("score", (model(images).argmax(1) == labels).float().mean().item())
