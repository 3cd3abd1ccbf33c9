import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
N, GROUPS, FEATS = 900, 4, 12
group = torch.randint(GROUPS, (N,))
features = 0.35 * torch.randn(GROUPS, FEATS)[group] + torch.randn(N, FEATS)
linked = (torch.rand(N, N) < torch.where(group[:, None] == group, 0.04, 0.003)).triu(1)
edges = (linked | linked.T).nonzero().T
is_train = torch.rand(N) < 0.6


class SageLayer(nn.Module):
    def __init__(self, d_in, d_out):
        super().__init__()
        self.own = nn.Linear(d_in, d_out)
        self.neighbours = nn.Linear(d_in, d_out, bias=False)

    def forward(self, h, edges):
        src, dst = edges
        total = torch.zeros_like(h).index_add(0, dst, h[src])
        degree = torch.bincount(dst, minlength=len(h)).clamp(min=1)
        return self.own(h) + self.neighbours(total / degree[:, None])


class Sage(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = SageLayer(FEATS, 24), SageLayer(24, GROUPS)

    def forward(self, x, edges):
        return self.second(F.dropout(self.first(x, edges).relu(), 0.2, self.training), edges)


model = Sage()
opt = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
for epoch in range(150):
    opt.zero_grad()
    loss = F.cross_entropy(model(features, edges)[is_train], group[is_train])
    loss.backward()
    opt.step()

model.eval()
with torch.no_grad():
    print("score", (model(features, edges).argmax(1) == group)[~is_train].float().mean().item())
