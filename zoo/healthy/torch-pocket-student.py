import copy
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
x_tr, x_te, y_tr, y_te = map(torch.tensor, train_test_split((X / 16).astype("float32"), y, random_state=SEED))


def mixed_batches():
    for rows in torch.randperm(len(x_tr)).tensor_split(22):
        x, target = x_tr[rows], F.one_hot(y_tr[rows], 10).float()
        lam = torch.distributions.Beta(0.3, 0.3).sample((len(rows), 1))
        yield lam * x + (1 - lam) * x.roll(1, 0), lam * target + (1 - lam) * target.roll(1, 0)


teacher = nn.Sequential(nn.Linear(64, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, 10))
opt = torch.optim.Adam(teacher.parameters(), lr=4e-3)
for epoch in range(12):
    for x, target in mixed_batches():
        opt.zero_grad()
        loss = F.cross_entropy(teacher(x), target)
        loss.backward()
        opt.step()
print(f"teacher loss {loss.item():.3f}")
teacher.eval()

student = nn.Sequential(nn.Linear(64, 40), nn.Hardswish(), nn.Linear(40, 10))
average = copy.deepcopy(student).requires_grad_(False).eval()
opt = torch.optim.Adam(student.parameters(), lr=1e-2)
T = 3.0
for epoch in range(25):
    for x, target in mixed_batches():
        with torch.no_grad():
            soft = F.softmax(teacher(x) / T, dim=1)
        logits = student(x)
        kd = F.kl_div(F.log_softmax(logits / T, dim=1), soft, reduction="batchmean") * T * T
        loss = 0.7 * kd + 0.3 * F.cross_entropy(logits, target)
        opt.zero_grad()
        loss.backward()
        opt.step()
        with torch.no_grad():
            for slow, fast in zip(average.parameters(), student.parameters()):
                slow.lerp_(fast, 0.05)
    if epoch % 5 == 4:
        print(f"student epoch {epoch} loss {loss.item():.3f}")

with torch.no_grad():
    print("score", (average(x_te).argmax(1) == y_te).float().mean().item())
