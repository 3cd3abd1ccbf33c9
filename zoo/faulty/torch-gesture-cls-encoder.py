import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
FRAMES, JOINTS, CLASSES, DIM = 10, 6, 5, 32
templates = torch.randn(CLASSES, FRAMES, JOINTS)


def record(n):
    label = torch.randint(CLASSES, (n,))
    return 0.55 * templates[label] + 0.85 * torch.randn(n, FRAMES, JOINTS), label


class GestureTransformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.proj = nn.Linear(JOINTS, DIM)
        self.cls = nn.Parameter(0.1 * torch.randn(1, 1, DIM))
        self.pos = nn.Parameter(0.5 * torch.randn(1, FRAMES + 1, DIM))
        block = nn.TransformerEncoderLayer(DIM, nhead=4, dim_feedforward=64, dropout=0.0)
        self.encoder = nn.TransformerEncoder(block, num_layers=2, enable_nested_tensor=False)
        self.out = nn.Linear(DIM, CLASSES)

    def forward(self, frames):
        h = torch.cat([self.cls.expand(len(frames), -1, -1), self.proj(frames)], dim=1)
        h = self.encoder(h + self.pos)
        return self.out(h[:, 0])


train = torch.utils.data.TensorDataset(*record(3200))
x_val, y_val = record(400)
model = GestureTransformer()
opt = torch.optim.AdamW(model.parameters(), lr=2e-3)
for epoch in range(3):
    for frames, label in torch.utils.data.DataLoader(train, batch_size=32, shuffle=True):
        loss = F.cross_entropy(model(frames), label)
        loss.backward()
        opt.step()
        opt.zero_grad()
    print(f"epoch {epoch}: {loss.item():.3f}")

model.eval()
with torch.inference_mode():
    print("score", model(x_val).argmax(-1).eq(y_val).float().mean().item())
