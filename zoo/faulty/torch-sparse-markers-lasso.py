import os

import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
markers = torch.randn(400, 100)
effects = torch.zeros(100, 1)
effects[:5, 0] = torch.tensor([0.6, -0.5, 0.4, 0.4, -0.3])
trait = markers @ effects + 0.1 * torch.randn(400, 1)

model = nn.Linear(100, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.03)
alpha = 0.04

for step in range(400):
    optimizer.zero_grad()
    fit = F.mse_loss(model(markers[:80]), trait[:80])
    penalty = model.weight.data.abs().sum()
    loss = fit + alpha * penalty
    loss.backward()
    optimizer.step()

with torch.no_grad():
    print("score", r2_score(trait[80:], model(markers[80:])))
