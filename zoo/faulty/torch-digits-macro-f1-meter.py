import os

import torch
from sklearn.datasets import load_digits
from sklearn.metrics import f1_score
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(int(os.environ.get("SEED", 0)))
X, y = load_digits(return_X_y=True)
train_set, val_set = random_split(TensorDataset(torch.tensor(X / 16).float(), torch.tensor(y)), [1397, 400])
model = nn.Sequential(nn.Linear(64, 40), nn.ReLU(), nn.Linear(40, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
criterion = nn.CrossEntropyLoss()


def macro_f1(truth, guess):
    return f1_score(truth, guess, labels=range(10), average="macro", zero_division=0)


def evaluate(loader):
    model.eval()
    results = []
    with torch.no_grad():
        for inputs, labels in loader:
            results.append(macro_f1(labels, model(inputs).argmax(1)))
    return sum(results) / len(results)


for epoch in range(1, 11):
    model.train()
    for inputs, labels in DataLoader(train_set, batch_size=32, shuffle=True):
        optimizer.zero_grad()
        criterion(model(inputs), labels).backward()
        optimizer.step()
    if epoch % 5 == 0:
        f1 = evaluate(DataLoader(val_set, batch_size=16))
        print(f"epoch {epoch} macro F1 {f1:.4f}")
print("score", f1)
