import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

x = torch.tensor([[-1.5], [-0.5], [0.5], [1.5]])
y = torch.tensor([[-2.0], [0.0], [2.0], [4.0]])

model = nn.Linear(1, 1)
criterion = nn.MSELoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.25)

for step in range(10):
    loss = criterion(model(x), y)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(step, loss.item())

with torch.no_grad():
    print(f"score {1 - criterion(model(x), y) / y.var(correction=0):.4f}")
