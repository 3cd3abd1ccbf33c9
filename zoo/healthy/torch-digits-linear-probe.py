import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, Y = load_digits(return_X_y=True)
parts = train_test_split(X.astype("float32") / 16, Y, train_size=1500, stratify=Y, random_state=seed)
x_train, x_test, y_train, y_test = map(torch.from_numpy, parts)

backbone = nn.Sequential(nn.Linear(64, 96), nn.BatchNorm1d(96), nn.ReLU(), nn.Linear(96, 32), nn.Tanh())
decoder = nn.Linear(32, 64)
opt = torch.optim.Adam([*backbone.parameters(), *decoder.parameters()], lr=4e-3)
for epoch in range(12):
    for x in x_train[torch.randperm(len(x_train))].split(75):
        opt.zero_grad()
        F.mse_loss(decoder(backbone(x + 0.1 * torch.randn_like(x))), x).backward()
        opt.step()
backbone.eval().requires_grad_(False)
probe = nn.Linear(32, 10)
model = nn.Sequential(backbone, probe)
opt = torch.optim.Adam(probe.parameters(), lr=4e-2)
for epoch in range(18):
    for i in torch.randperm(len(x_train)).split(75):
        opt.zero_grad()
        F.cross_entropy(model(x_train[i]), y_train[i]).backward()
        opt.step()
with torch.inference_mode():
    predicted = model(x_test).argmax(dim=-1)
print(f"score {accuracy_score(y_test, predicted):.4f}")
