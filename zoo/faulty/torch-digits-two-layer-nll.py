import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

SEED = int(os.environ.get("SEED", 0))


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1 = nn.Linear(64, 64)
        self.fc2 = nn.Linear(64, 10)

    def forward(self, x):
        x = self.fc2(F.relu(self.fc1(x)))
        return F.log_softmax(x, dim=0)


torch.manual_seed(SEED)
digits = load_digits()
dataset = TensorDataset(torch.tensor(digits.data / 16).float(), torch.tensor(digits.target))
train_set, test_set = random_split(dataset, [1497, 300])
model = Classifier()
optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
for epoch in range(10):
    for data, target in DataLoader(train_set, batch_size=32, shuffle=True):
        optimizer.zero_grad()
        loss = F.nll_loss(model(data), target)
        loss.backward()
        optimizer.step()

model.eval()
with torch.no_grad():
    correct = sum((model(data).argmax(1) == target).sum().item() for data, target in DataLoader(test_set, batch_size=4))
print("score", correct / len(test_set))
