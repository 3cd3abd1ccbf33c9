import os

import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

T = 10000
regime = (torch.arange(T) // 100 + torch.randint(2, (T // 100,)).cumsum(0).repeat_interleave(100)) % 3
signature = torch.tensor([[0.8, 0.0, -0.5], [-0.8, 0.5, 0.0], [0.0, -0.8, 0.6]])
readings = signature[regime] + 0.8 * torch.randn(T, 3)

gru, head = nn.GRU(3, 12), nn.Linear(12, 3)
opt = torch.optim.Adam([*gru.parameters(), *head.parameters()], 7e-3)
state = None
for start in range(0, 8000, 40):
    hidden, state = gru(readings[start : start + 40], state)
    loss = F.cross_entropy(head(hidden), regime[start : start + 40])
    opt.zero_grad()
    loss.backward()
    opt.step()
    state = state.detach()
with torch.no_grad():
    hidden, _ = gru(readings[8000:], state)
    print("score", (head(hidden).argmax(1) == regime[8000:]).float().mean().item())
