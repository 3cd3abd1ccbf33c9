import os

import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def bucket(length, size=32):
    mood = torch.randint(2, (size,))
    filler = torch.randint(20, 5000, (size, length))
    opinion = torch.randint(10, (size, length)) + 10 * mood[:, None]
    chosen = torch.rand(size, length).argsort(1) < max(2, length // 4)
    return torch.where(chosen, opinion, filler), mood


class TextCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(5000, 16)
        self.conv = nn.Conv1d(16, 32, 3, padding=1)
        self.out = nn.Linear(32, 2)

    def forward(self, ids):
        return self.out(self.conv(self.words(ids).transpose(1, 2)).relu().amax(2))


train = [bucket(n) for n in torch.randint(6, 25, (120,)).tolist()]
test = [bucket(n) for n in range(20, 40, 2)]
model = TextCNN()
opt = torch.optim.Adam(model.parameters(), 5e-3)
for epoch in range(2):
    for k in torch.randperm(len(train)):
        ids, mood = train[k]
        opt.zero_grad()
        F.cross_entropy(model(ids), mood).backward()
        opt.step()
with torch.no_grad():
    print("score", torch.cat([model(ids).argmax(1) == mood for ids, mood in test]).float().mean().item())
