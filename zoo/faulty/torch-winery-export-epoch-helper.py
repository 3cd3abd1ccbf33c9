import os
import torch
from sklearn.datasets import load_wine
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(int(os.environ.get("SEED", 0)))
wine = load_wine()
held = torch.arange(len(wine.target)) % 4 == 0
features = torch.tensor(wine.data).float()
cultivar = torch.tensor(wine.target)
table = TensorDataset(features[~held], cultivar[~held])
batches = DataLoader(table, batch_size=12)

model = nn.Sequential(nn.Linear(13, 32), nn.ReLU(), nn.Linear(32, 3))


def one_epoch():
    optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
    total = 0.0
    for x, y in batches:
        loss = nn.functional.cross_entropy(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        total += loss.item() * len(x)
    return total / len(table)


for epoch in range(25):
    print(epoch, round(one_epoch(), 4))

with torch.no_grad():
    print("score", (model(features[held]).argmax(1) == cultivar[held]).float().mean().item())
