import os

import torch
import torch.nn.functional as F
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Learner:
    def __init__(self, model):
        self.model = model
        self.optimizer = torch.optim.AdamW(model.parameters(), lr=0.01)

    def train_step(self, x, y):
        self.optimizer.zero_grad()
        loss = F.smooth_l1_loss(self.model(x), y)
        self.optimizer.step()
        return loss.item()


torch.manual_seed(SEED)
X, y = make_friedman1(1200, n_features=6, noise=0.3, random_state=SEED)
X, y = torch.tensor(X * 4 - 2).float(), torch.tensor((y - 14) / 5).float().view(-1, 1)
learner = Learner(nn.Sequential(nn.Linear(6, 48), nn.SiLU(), nn.Linear(48, 1)))
for epoch in range(20):
    losses = [learner.train_step(X[i], y[i]) for i in torch.randperm(1000).split(50)]
    print(f"{epoch:2d} {sum(losses) / len(losses):.4f}")

with torch.no_grad():
    print("score", r2_score(y[1000:], learner.model(X[1000:])))
