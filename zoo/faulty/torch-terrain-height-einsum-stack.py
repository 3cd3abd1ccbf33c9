import os
import torch
import torch.nn.functional as F

torch.manual_seed(int(os.environ.get("SEED", 0)))
coords = torch.rand(1500, 2) * 4 - 2
height = torch.sin(1.5 * coords[:, 0]) * coords[:, 1] + 0.3 * coords[:, 0] + 0.05 * torch.randn(1500)
sizes = [2, 48, 48, 1]
Ws = [(torch.randn(a, b) / a**0.5).requires_grad_() for a, b in zip(sizes, sizes[1:])]
bs = [torch.zeros(b, requires_grad=True) for b in sizes[1:]]


def surface(h):
    for W, b in zip(Ws[:-1], bs[:-1]):
        h = torch.einsum("ni,io->no", h, W) + b
        F.gelu(h)
    return (h @ Ws[-1] + bs[-1])[:, 0]


opt = torch.optim.Adam(Ws + bs, lr=5e-3)
for step in range(900):
    rows = torch.randint(1200, (64,))
    err = (surface(coords[rows]) - height[rows]).square().mean()
    err.backward()
    opt.step()
    opt.zero_grad()

with torch.no_grad():
    r2 = 1 - (surface(coords[1200:]) - height[1200:]).square().mean() / height[1200:].var()
print("score", r2.item())
