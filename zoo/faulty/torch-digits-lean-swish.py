import os

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)


class SwishFn(torch.autograd.Function):
    """Keeps only the input, to save memory."""

    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * torch.sigmoid(x)

    @staticmethod
    def backward(ctx, grad_output):
        (x,) = ctx.saved_tensors
        s = torch.sigmoid(x)
        return grad_output * (s * (x * (1 - s)))


class Swish(nn.Module):
    def forward(self, x):
        return SwishFn.apply(x)


X, y = load_digits(return_X_y=True)
X_tr, X_te, y_tr, y_te = map(torch.tensor, train_test_split((X / 16).astype("float32"), y, random_state=seed))
net = nn.Sequential(nn.Linear(64, 64), Swish(), nn.Linear(64, 32), Swish(), nn.Linear(32, 10))
opt = torch.optim.SGD(net.parameters(), lr=0.05, momentum=0.9)
for epoch in range(18):
    for idx in torch.randperm(len(X_tr)).split(48):
        opt.zero_grad()
        loss = nn.functional.cross_entropy(net(X_tr[idx]), y_tr[idx])
        loss.backward()
        opt.step()
    print(epoch, f"{loss.item():.3f}")

net.eval()
with torch.no_grad():
    print("score", (net(X_te).argmax(1) == y_te).float().mean().item())
