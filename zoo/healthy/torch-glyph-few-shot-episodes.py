import os

import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

styles = torch.randn(100, 1, 8).expand(100, 20, 8)
glyphs = torch.cat([styles + 0.3 * torch.randn(100, 20, 8), 1.5 * torch.randn(100, 20, 24)], 2)
glyphs = glyphs @ torch.linalg.qr(torch.randn(32, 32)).Q / 1.4
base, novel = glyphs[:80], glyphs[80:]
encoder = nn.Sequential(nn.Linear(32, 64), nn.ReLU(), nn.Linear(64, 16))


def episode(pool, ways=5, shots=3, queries=6):
    drawn = pool[torch.randperm(len(pool))[:ways]][:, torch.randperm(20)[: shots + queries]]
    codes = encoder(drawn.flatten(0, 1)).view(ways, shots + queries, -1)
    prototypes, asked = codes[:, :shots].mean(1), codes[:, shots:].flatten(0, 1)
    logits = -(asked[:, None] - prototypes).square().sum(-1)
    return logits, torch.arange(ways).repeat_interleave(queries)


opt = torch.optim.Adam(encoder.parameters(), 3e-3)
for step in range(400):
    loss = F.cross_entropy(*episode(base))
    opt.zero_grad()
    loss.backward()
    opt.step()
with torch.no_grad():
    results = [episode(novel) for _ in range(50)]
print("score", torch.cat([logits.argmax(1) == truth for logits, truth in results]).float().mean().item())
