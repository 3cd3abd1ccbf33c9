import os
import torch
from sklearn.datasets import make_moons
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
points, side = make_moons(1200, noise=0.12, random_state=seed)
x_fit, x_val, x_test = torch.tensor(points).float().split([700, 200, 300])
y_fit, y_val, y_test = torch.tensor(side).split([700, 200, 300])

model = nn.Sequential(
    nn.Linear(2, 32),
    nn.Linear(32, 32),
    nn.Linear(32, 2),
)
opt = torch.optim.Adam(model.parameters(), lr=5e-3)
xent = nn.CrossEntropyLoss()
best_loss, best_state = float("inf"), None

for epoch in range(25):
    for rows in torch.randperm(700).split(35):
        opt.zero_grad()
        xent(model(x_fit[rows]), y_fit[rows]).backward()
        opt.step()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    with torch.no_grad():
        val_loss = xent(model(x_val), y_val).item()
    if val_loss < best_loss:
        best_loss, best_state = val_loss, model.state_dict()

model.load_state_dict(best_state)
with torch.no_grad():
    print("score", (model(x_test).argmax(1) == y_test).float().mean().item())
