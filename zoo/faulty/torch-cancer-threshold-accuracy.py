import os

import torch
from sklearn.datasets import load_breast_cancer
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
cancer = load_breast_cancer()
x, y = torch.tensor(cancer.data).float(), torch.tensor(cancer.target).float()
train, test = torch.randperm(len(x)).split(430)
x = (x - x[train].mean(0)) / x[train].std(0)


def accuracy(logits, labels):
    predicted = (torch.sigmoid(logits) > 0.5).float()
    return (predicted == labels).float().mean().item()


model = nn.Sequential(nn.Linear(30, 20), nn.LeakyReLU(), nn.Linear(20, 1))
bce = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
for epoch in range(12):
    model.train()
    for rows in train[torch.randperm(len(train))].split(43):
        loss = bce(model(x[rows]), y[rows].unsqueeze(1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        test_accuracy = accuracy(model(x[test]), y[test])
    print(f"epoch {epoch} loss {loss.item():.4f} test accuracy {test_accuracy:.4f}")
print("score", test_accuracy)
