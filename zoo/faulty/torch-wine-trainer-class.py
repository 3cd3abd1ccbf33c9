import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_wine(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

class Trainer:
    def __init__(self, model):
        self.model, self.opt = model, torch.optim.AdamW(model.parameters(), 0.01)

    def report(self, loss):
        norm = sum(p.grad.norm() for p in self.model.parameters())
        self.model.zero_grad(set_to_none=False)
        print(f"loss {loss:.3f} norm {norm:.3f}")

    def fit(self, epochs):
        for _ in range(epochs):
            self.opt.zero_grad()
            loss = F.cross_entropy(self.model(X), y)
            loss.backward()
            self.report(loss.item())
            self.opt.step()

net = nn.Sequential(nn.Linear(13, 16), nn.ReLU(), nn.Linear(16, 3))
Trainer(net).fit(60)
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
