import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)
PAD, VOCAB, MAX_LEN = 0, 200, 24


def make_reviews(n):
    ids, stars = np.full((n, MAX_LEN), PAD), rng.integers(0, 2, n)
    for row, positive in zip(ids, stars):
        length = rng.integers(8, 21)
        row[:length] = rng.integers(31, VOCAB, length)
        row[rng.choice(length, 3, replace=False)] = rng.integers(1, 16, 3) + 15 * positive
    return torch.from_numpy(ids), torch.from_numpy(stars).float()


class Sentiment(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(VOCAB, 24)
        self.token_ff = nn.Sequential(nn.Linear(24, 32), nn.GELU())
        self.classifier = nn.Linear(32, 1)

    def forward(self, ids):
        mask = ids.eq(PAD).unsqueeze(-1).float()
        hidden = self.token_ff(self.embed(ids))
        pooled = (hidden * mask).sum(1) / mask.sum(1).clamp(min=1)
        return self.classifier(pooled).squeeze(1)


x, y = make_reviews(2400)
x_dev, y_dev = make_reviews(500)
model = Sentiment()
optim = torch.optim.AdamW(model.parameters(), lr=5e-3)
for epoch in range(6):
    for batch in torch.randperm(len(x)).split(40):
        loss = F.binary_cross_entropy_with_logits(model(x[batch]), y[batch])
        optim.zero_grad(set_to_none=True)
        loss.backward()
        optim.step()
    print(f"epoch={epoch} loss={loss.item():.3f}")

model.eval()
with torch.no_grad():
    print("score", ((model(x_dev) > 0).float() == y_dev).float().mean().item())
