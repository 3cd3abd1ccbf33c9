import os
import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
LENGTH, KINDS = 20, 4


def messages(n):
    tokens = torch.randint(KINDS, 2 * KINDS, (n, LENGTH))
    kind = torch.randint(KINDS, (n,))
    tokens[:, 0] = kind
    return tokens, kind


class Recall(nn.Module):
    def __init__(self, width=32):
        super().__init__()
        self.embed = nn.Embedding(2 * KINDS, width)
        self.recur = nn.Linear(width, width)
        self.read = nn.Linear(width, KINDS)

    def forward(self, tokens):
        h = torch.zeros(len(tokens), self.recur.in_features)
        for step in self.embed(tokens).unbind(1):
            h = torch.sigmoid(self.recur(h) + step)
        return self.read(h)


model = Recall()
opt = torch.optim.Adam(model.parameters(), lr=3e-3)
for update in range(300):
    tokens, kind = messages(48)
    loss = nn.functional.cross_entropy(model(tokens), kind)
    opt.zero_grad()
    loss.backward()
    opt.step()

tokens, kind = messages(500)
with torch.no_grad():
    print("score", (model(tokens).argmax(1) == kind).float().mean().item())
