import os

import torch

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)


def sample(n):
    x = torch.rand(n) * 3 - 1.5
    basis = torch.stack([x, x**2, x**3], dim=1)
    return basis, 0.5 + basis @ torch.tensor([1.0, -0.7, 0.4]) + 0.05 * torch.randn(n)


basis, y = sample(200)
coef = torch.zeros(3, requires_grad=True)
offset = torch.zeros((), requires_grad=True)
for t in range(300):
    loss = (basis @ coef + offset - y).pow(2).mean()
    loss.backward()
    with torch.no_grad():
        coef -= 0.08 * coef.grad
        offset -= 0.08 * offset.grad
    offset.grad = None

basis, y = sample(100)
with torch.no_grad():
    print("score", (1 - (basis @ coef + offset - y).pow(2).mean() / y.var()).nan_to_num().item())
