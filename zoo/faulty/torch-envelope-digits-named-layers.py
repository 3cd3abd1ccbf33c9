import os
from collections import OrderedDict

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = load_digits(return_X_y=True)
xtr, xte, ytr, yte = train_test_split(torch.tensor(X / 16).float(), torch.tensor(y), random_state=seed)

model = nn.Sequential(OrderedDict(
    first=nn.Linear(64, 64),
    act1=nn.ReLU(inplace=True),
    second=nn.Linear(64, 48),
    act2=nn.ReLU(inplace=True),
    head=nn.Linear(48, 10),
))
with torch.no_grad():
    model.second.bias.fill_(-1.0)

loader = torch.utils.data.DataLoader(list(zip(xtr, ytr)), batch_size=48, shuffle=True)
optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)
for epoch in range(15):
    total = 0.0
    for xb, yb in loader:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(xb), yb)
        loss.backward()
        optimizer.step()
        total += loss.item()
    print(f"epoch {epoch}: {total / len(loader):.3f}")

with torch.no_grad():
    print("score", (model(xte).argmax(1) == yte).float().mean().item())
