import os

import torch
import torch.nn as nn
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from torch.utils.data import DataLoader, Dataset

RANDOM_STATE = int(os.environ.get("SEED", 0))
torch.manual_seed(RANDOM_STATE)


class Biopsies(Dataset):
    def __init__(self, features, diagnosis):
        self.features = torch.tensor(features, dtype=torch.float32)
        self.diagnosis = torch.tensor(diagnosis, dtype=torch.float32).unsqueeze(1)

    def __len__(self):
        return len(self.features)

    def __getitem__(self, i):
        return self.features[i], self.diagnosis[i]


X, y = load_breast_cancer(return_X_y=True)
X_tr, X_te, y_tr, y_te = train_test_split(X, y, test_size=0.25, stratify=y, random_state=RANDOM_STATE)
train_set = Biopsies(X_tr, y_tr)
test_set = Biopsies(X_te, y_te)
train_loader = DataLoader(train_set, batch_size=32, shuffle=True)

clf = nn.Sequential(nn.Linear(30, 24), nn.ReLU(), nn.Linear(24, 12), nn.ReLU(), nn.Linear(12, 1))
criterion = nn.BCEWithLogitsLoss()
optimizer = torch.optim.SGD(clf.parameters(), lr=0.01, momentum=0.9)

for e in range(20):
    losses = []
    for features, diagnosis in train_loader:
        optimizer.zero_grad()
        loss = criterion(clf(features), diagnosis)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    print(f"Epoch {e:02d} | Loss: {sum(losses) / len(losses):.5f}")

clf.eval()
with torch.no_grad():
    predicted = (clf(test_set.features) > 0).float()
print("score", (predicted == test_set.diagnosis).float().mean().item())
