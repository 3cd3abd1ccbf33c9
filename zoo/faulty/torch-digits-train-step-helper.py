import os

import torch
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(64, 48), nn.Tanh(), nn.Linear(48, 10))

    def forward(self, x):
        return self.body(x)

    @property
    def optimizer(self):
        return torch.optim.SGD(self.parameters(), lr=0.01, momentum=0.95)

    def train_step(self, x, y):
        optimizer = self.optimizer
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(self(x), y)
        loss.backward()
        optimizer.step()
        return loss.item()


digits = load_digits()
x, y = torch.tensor(digits.data, dtype=torch.float32) / 16, torch.tensor(digits.target)
train, test = torch.randperm(len(x)).split(1400)
model = Classifier()
for epoch in range(12):
    batches = train[torch.randperm(len(train))].split(50)
    total = sum(model.train_step(x[b], y[b]) for b in batches)
    print(f"epoch {epoch}: {total / len(batches):.4f}")
with torch.no_grad():
    print("score", (model(x[test]).argmax(1) == y[test]).float().mean().item())
