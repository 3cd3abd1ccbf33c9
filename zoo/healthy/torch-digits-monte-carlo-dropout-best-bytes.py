import io
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)

x_fit, x_val, y_fit, y_val = train_test_split(x_train, y_train, test_size=0.2, random_state=SEED)
net = nn.Sequential(nn.Linear(64, 128), nn.ReLU(), nn.Dropout(0.3), nn.Linear(128, 10))
opt = torch.optim.Adam(net.parameters(), 6e-3)
best_loss = float("inf")
for epoch in range(25):
    net.train()
    for i in torch.randperm(len(x_fit)).split(64):
        opt.zero_grad()
        F.cross_entropy(net(x_fit[i]), y_fit[i]).backward()
        opt.step()
    net.eval()
    with torch.no_grad():
        val_loss = F.cross_entropy(net(x_val), y_val).item()
    if val_loss < best_loss:
        best_loss, best_state, checkpoint = val_loss, net.state_dict(), io.BytesIO()
        torch.save(best_state, checkpoint)

checkpoint.seek(0)
net.load_state_dict(torch.load(checkpoint))
net[2].train()
with torch.no_grad():
    draws = torch.stack([net(x_test).softmax(1) for _ in range(30)])
print("mean uncertainty", draws.std(0).mean().item())
print("score", (draws.mean(0).argmax(1) == y_test).float().mean().item())
