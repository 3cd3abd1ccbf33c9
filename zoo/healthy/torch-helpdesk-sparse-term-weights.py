import os

import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

VOCAB, TOPICS, N = 2000, 5, 2000
keywords = torch.randperm(VOCAB)[: TOPICS * 20].view(TOPICS, 20)
topic = torch.randint(TOPICS, (N,))
words = torch.cat([keywords[topic].gather(1, torch.randint(20, (N, 4))), torch.randint(VOCAB, (N, 8))], 1)
counts = torch.zeros(N, VOCAB).scatter_add_(1, words, torch.ones(N, 12))
features = F.normalize(counts, dim=1)

net = nn.Sequential(nn.Linear(VOCAB, 32), nn.ReLU(), nn.Linear(32, TOPICS))
opt = torch.optim.Adam(net.parameters(), 3e-3)
for epoch in range(8):
    for rows in torch.randperm(1600).split(50):
        opt.zero_grad()
        F.cross_entropy(net(features[rows]), topic[rows]).backward()
        opt.step()
with torch.no_grad():
    print("score", (net(features[1600:]).argmax(1) == topic[1600:]).float().mean().item())
