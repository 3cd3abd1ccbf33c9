import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, Y = load_digits(return_X_y=True)
parts = train_test_split(X.astype("float32") / 16, Y, train_size=1500, stratify=Y, random_state=seed)
x_train, x_test, y_train, y_test = map(torch.from_numpy, parts)

net = nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Linear(48, 10))
opt = torch.optim.Adam(net.parameters(), lr=1e-2)
for epoch in range(10):
    for i in torch.randperm(len(x_train)).split(75):
        opt.zero_grad()
        F.cross_entropy(net(x_train[i]), y_train[i]).backward()
        opt.step()
net.eval()
canvas = torch.full((10, 64), 0.3, requires_grad=True)
painter = torch.optim.Adam([canvas], lr=0.02)
for step in range(150):
    painter.zero_grad()
    loss = F.cross_entropy(net(canvas), torch.arange(10)) + 0.5 * (canvas - x_train.mean(0)).square().mean()
    loss.backward()
    painter.step()
    with torch.no_grad():
        canvas.clamp_(0, 1)
nearest = torch.cdist(canvas.detach(), x_test).argmin(1)
print(f"score {(y_test[nearest] == torch.arange(10)).float().mean():.4f}")
