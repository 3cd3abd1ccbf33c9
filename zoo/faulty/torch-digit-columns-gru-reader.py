import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Reader(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(8, 32, batch_first=True)
        self.fc = nn.Linear(32, 10)

    def forward(self, images):
        _, hidden = self.gru(images.transpose(1, 2))
        summary = hidden[-1].detach()
        return self.fc(summary)


torch.manual_seed(SEED)
digits = load_digits()
images, labels = torch.tensor(digits.images).float() / 8 - 1, torch.tensor(digits.target)
train, test = torch.randperm(1797).split([1440, 357])
reader = Reader()
opt = torch.optim.Adam(reader.parameters(), lr=0.01)
for epoch in range(10):
    for idx in train[torch.randperm(1440)].split(60):
        loss = F.cross_entropy(reader(images[idx]), labels[idx])
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    print("score", (reader(images[test]).argmax(1) == labels[test]).float().mean().item())
