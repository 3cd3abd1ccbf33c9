import copy
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

digits = load_digits()
order = torch.randperm(len(digits.data))
x_train, x_test = torch.tensor(digits.data / 16, dtype=torch.float32)[order].split([1500, 297])
y_train, y_test = torch.tensor(digits.target)[order].split([1500, 297])

student = nn.Sequential(nn.Linear(64, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, 32))
predictor = nn.Sequential(nn.Linear(32, 64), nn.BatchNorm1d(64), nn.ReLU(), nn.Linear(64, 32))
teacher = copy.deepcopy(student)
opt = torch.optim.AdamW([*student.parameters(), *predictor.parameters()], lr=2e-3)


def view(x):
    return x * (torch.rand_like(x) > 0.15) + 0.1 * torch.randn_like(x)


for epoch in range(15):
    for x in x_train[torch.randperm(len(x_train))].split(100):
        a, b = view(x), view(x)
        with torch.no_grad():
            goal_a, goal_b = teacher(a), teacher(b)
        agreement = F.cosine_similarity(predictor(student(a)), goal_b)
        agreement = agreement + F.cosine_similarity(predictor(student(b)), goal_a)
        loss = -agreement.mean() / 2
        opt.zero_grad()
        loss.backward()
        opt.step()
        for slow, fast in zip(teacher.parameters(), student.parameters()):
            slow.data.mul_(0.98).add_(fast.data, alpha=0.02)
student.eval()
with torch.no_grad():
    nearest = (F.normalize(student(x_test)) @ F.normalize(student(x_train)).T).argmax(1)
print(f"score {(y_train[nearest] == y_test).float().mean():.4f}")
