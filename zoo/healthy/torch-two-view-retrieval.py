import math
import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

latent = torch.randn(3300, 8)
audio = torch.tanh(latent @ torch.randn(8, 40) / 3) + 0.1 * torch.randn(3300, 40)
caption = latent @ torch.randn(8, 24) / 3 + 0.1 * torch.randn(3300, 24)


def tower(width):
    return nn.Sequential(nn.Linear(width, 64), nn.GELU(), nn.Linear(64, 32), nn.Linear(32, 16, bias=False))


class DualEncoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.audio, self.caption = tower(40), tower(24)
        self.logit_scale = nn.Parameter(torch.tensor(math.log(1 / 0.07)))

    def forward(self, a, c):
        a, c = F.normalize(self.audio(a), dim=-1), F.normalize(self.caption(c), dim=-1)
        return self.logit_scale.exp() * a @ c.T


model = DualEncoder()
EPOCHS, BATCH, ACCUMULATE = 10, 50, 2
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-3, weight_decay=0.01)
schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=EPOCHS * 3000 // BATCH // ACCUMULATE)

for epoch in range(EPOCHS):
    for i, rows in enumerate(torch.randperm(3000).split(BATCH), start=1):
        logits = model(audio[rows], caption[rows])
        loss = -(logits.log_softmax(0).diag().mean() + logits.log_softmax(1).diag().mean()) / 2
        (loss / ACCUMULATE).backward()
        if i % ACCUMULATE == 0:
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            with torch.no_grad():
                model.logit_scale.clamp_(0, math.log(100))
    print(f"epoch {epoch} loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    top = model(audio[3000:], caption[3000:]).argmax(1)
print("score", (top == torch.arange(300)).float().mean().item())
