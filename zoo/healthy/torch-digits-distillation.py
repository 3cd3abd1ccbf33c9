import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, Y = load_digits(return_X_y=True)
parts = train_test_split(X.astype("float32") / 16, Y, train_size=1500, stratify=Y, random_state=seed)
x_train, x_test, y_train, y_test = map(torch.from_numpy, parts)


def fit(model, objective, epochs):
    opt = torch.optim.Adam(model.parameters(), lr=6e-3)
    for _ in range(epochs):
        for x, y in DataLoader(TensorDataset(x_train, y_train), batch_size=100, shuffle=True):
            opt.zero_grad()
            objective(model(x), x, y).backward()
            opt.step()
    model.eval()


def imitate(logits, x, y, T=3.0):
    soft = F.softmax(teacher(x) / T, dim=1).detach()
    match = F.kl_div(F.log_softmax(logits / T, dim=1), soft, reduction="batchmean")
    return 0.8 * T * T * match + 0.2 * F.cross_entropy(logits, y)


teacher = nn.Sequential(nn.Linear(64, 128), nn.ReLU(), nn.Dropout(0.2), nn.Linear(128, 10))
fit(teacher, lambda logits, x, y: F.cross_entropy(logits, y), 12)
student = nn.Sequential(nn.Linear(64, 32), nn.GELU(), nn.Linear(32, 10))
fit(student, imitate, 22)
with torch.no_grad():
    accuracy = (student(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
