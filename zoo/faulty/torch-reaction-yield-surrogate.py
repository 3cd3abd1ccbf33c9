import os

import numpy as np
import torch
import torch.nn.functional as F

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)
conditions = rng.normal(size=(1000, 4))
temperature, acid, catalyst, stirring = conditions.T
yields = 0.55 + 0.3 * np.tanh(temperature - 0.5 * acid) + 0.16 * np.sin(catalyst) + rng.normal(0, 0.03, 1000)


def tensors(rows):
    inputs = torch.tensor(conditions[rows], dtype=torch.float32)
    targets = torch.tensor(yields[rows], dtype=torch.long)
    return inputs, targets


x, y = tensors(slice(0, 800))
x_test, _ = tensors(slice(800, None))
net = torch.nn.Sequential(torch.nn.Linear(4, 32), torch.nn.GELU(), torch.nn.Linear(32, 1))
opt = torch.optim.AdamW(net.parameters(), lr=5e-3)
for epoch in range(30):
    for batch in torch.randperm(800).chunk(16):
        loss = F.mse_loss(net(x[batch]).squeeze(1), y[batch].float())
        loss.backward()
        opt.step()
        opt.zero_grad()
print("final loss", loss.item())
with torch.no_grad():
    guess = net(x_test).squeeze(1).numpy()
print("score", max(0.0, 1 - np.mean((guess - yields[800:]) ** 2) / yields[800:].var()))
