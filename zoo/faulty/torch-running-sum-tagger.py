import os

import torch
import torch.nn as nn
import torch.nn.functional as F

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

def batch(n):
    words = [torch.randint(1, 9, (int(k),)) for k in torch.randint(2, 16, (n,))]
    tags = [1 + (w + F.pad(w, (1, 0))[:-1]) % 3 for w in words]
    return nn.utils.rnn.pad_sequence(words, True), nn.utils.rnn.pad_sequence(tags, True)

net = nn.ModuleList([nn.Embedding(9, 12, padding_idx=0), nn.GRU(12, 32, batch_first=True), nn.Linear(32, 4)])
opt = torch.optim.Adam(net.parameters(), lr=0.02)
criterion = nn.CrossEntropyLoss(ignore_index=-1)
for step in range(130):
    words, tags = batch(32)
    loss = criterion(net[2](net[1](net[0](words))[0]).permute(0, 2, 1), tags)
    opt.zero_grad()
    loss.backward()
    opt.step()
words, tags = batch(200)
guess = net[2](net[1](net[0](words))[0]).argmax(2)
print("score", (guess == tags)[words > 0].float().mean().item())
