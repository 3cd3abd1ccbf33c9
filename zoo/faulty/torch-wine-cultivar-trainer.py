import os

import torch
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))


class Trainer:
    def __init__(self):
        self.net = nn.Sequential(nn.Linear(13, 24), nn.ReLU(), nn.Linear(24, 3))
        self.criterion = nn.NLLLoss()
        self.opt = torch.optim.Adam(self.net.parameters(), lr=0.01)

    def fit(self, loader, epochs):
        for _ in range(epochs):
            for features, cultivar in loader:
                self.opt.zero_grad()
                scores = self.net(features)
                loss = self.criterion(scores, cultivar)
                loss.backward()
                self.opt.step()

    @torch.no_grad()
    def accuracy(self, features, cultivar):
        return self.net(features).argmax(-1).eq(cultivar).float().mean().item()


torch.manual_seed(SEED)
a, b, ya, yb = train_test_split(*load_wine(return_X_y=True), test_size=0.3, random_state=SEED)
mean, std = a.mean(0), a.std(0)
trainer = Trainer()
trainer.fit(DataLoader(TensorDataset(torch.Tensor((a - mean) / std), torch.tensor(ya)), 16, shuffle=True), 20)
print("score", trainer.accuracy(torch.Tensor((b - mean) / std), torch.tensor(yb)))
