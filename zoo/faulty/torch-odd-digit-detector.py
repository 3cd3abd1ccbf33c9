import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
pixels, number = load_digits(return_X_y=True)
order = torch.randperm(len(number))
pixels = torch.from_numpy(pixels).float()[order] / 16
is_odd = torch.from_numpy(number % 2).float()[order]
body, head = nn.Linear(64, 32), nn.Linear(32, 1)


def predict(x):
    return head(F.gelu(body(x))).squeeze(1).sigmoid()


opt = torch.optim.Adam([*body.parameters(), *head.parameters()], lr=5e-3)
for step in range(400):
    rows = torch.randint(1400, (64,))
    p = predict(pixels[rows])
    loss = F.binary_cross_entropy_with_logits(p, is_odd[rows])
    opt.zero_grad()
    loss.backward()
    opt.step()

with torch.no_grad():
    print("score", ((predict(pixels[1400:]) > 0.5).float() == is_odd[1400:]).float().mean().item())
