import os
import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
BASE_LR, BATCH = 3e-3, 64
digits = load_digits()
rows, target = torch.tensor(digits.images / 16).float(), torch.tensor(digits.target)
train, valid = torch.randperm(len(rows)).split(1408)


class Reader(nn.Module):
    def __init__(self, dim=32):
        super().__init__()
        self.embed = nn.Linear(8, dim)
        self.position = nn.Parameter(0.2 * torch.randn(8, dim))
        self.block = nn.TransformerEncoderLayer(dim, 2, 64, dropout=0.0, batch_first=True)
        self.head = nn.Linear(dim, 10)

    def forward(self, x):
        return self.head(self.block(self.embed(x) + self.position).mean(1))


reader = Reader()
optimizer = torch.optim.AdamW([
    {"params": [p for p in reader.parameters() if p.ndim > 1], "lr": BASE_LR * BATCH},
    {"params": [p for p in reader.parameters() if p.ndim == 1], "weight_decay": 0.0},
], lr=BASE_LR)
for epoch in range(14):
    for ids in train[torch.randperm(len(train))].split(BATCH):
        F.cross_entropy(reader(rows[ids]), target[ids]).backward()
        optimizer.step()
        optimizer.zero_grad(set_to_none=True)

reader.eval()
with torch.no_grad():
    print("score", (reader(rows[valid]).argmax(1) == target[valid]).float().mean().item())
