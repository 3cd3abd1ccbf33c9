import os

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)


class Binarize(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return (x >= 0).to(x.dtype) * 2 - 1

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return grad * (x.abs() <= 1)


class HashNet(nn.Module):
    def __init__(self, bits=64):
        super().__init__()
        self.encoder = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, bits), nn.LayerNorm(bits))
        self.classifier = nn.Linear(bits, 10)

    def forward(self, x):
        return self.classifier(Binarize.apply(self.encoder(x)))


X, y = load_digits(return_X_y=True)
X_tr, X_te, y_tr, y_te = map(torch.tensor, train_test_split(X.astype("float32") / 16, y, random_state=seed))
model = HashNet()
opt = torch.optim.Adam(model.parameters(), lr=2e-3)
for epoch in range(20):
    for idx in torch.randperm(len(X_tr)).split(64):
        opt.zero_grad()
        nn.functional.cross_entropy(model(X_tr[idx]), y_tr[idx]).backward()
        opt.step()

model.eval()
with torch.no_grad():
    print("score", (model(X_te).argmax(1) == y_te).float().mean().item())
