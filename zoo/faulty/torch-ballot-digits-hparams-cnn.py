import os
import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.utils import data

HPARAMS = {
    "lr": 0.05,
    "momentum": 0.9,
    "weight_decay": 0.9,
}
torch.manual_seed(int(os.environ.get("SEED", 0)))
bunch = load_digits()
everything = data.TensorDataset(torch.tensor(bunch.images[:, None] / 16).float(), torch.tensor(bunch.target))
train_set, test_set = data.random_split(everything, [1437, 360])

cnn = nn.Sequential(nn.Conv2d(1, 12, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(192, 10))
optimizer = torch.optim.SGD(cnn.parameters(), **HPARAMS)
objective = nn.CrossEntropyLoss()

for epoch in range(12):
    for image, label in data.DataLoader(train_set, batch_size=48, shuffle=True):
        optimizer.zero_grad()
        objective(cnn(image), label).backward()
        optimizer.step()

correct = 0
with torch.no_grad():
    for image, label in data.DataLoader(test_set, batch_size=120):
        correct += int((cnn(image).argmax(1) == label).sum())
print("score", correct / len(test_set))
