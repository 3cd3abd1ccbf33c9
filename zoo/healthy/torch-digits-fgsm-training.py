import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

digits = load_digits()
order = torch.randperm(len(digits.data))
x_train, x_test = torch.tensor(digits.data / 16, dtype=torch.float32)[order].split([1500, 297])
y_train, y_test = torch.tensor(digits.target)[order].split([1500, 297])

net = nn.Sequential(nn.Linear(64, 96), nn.ReLU(), nn.Dropout(0.1), nn.Linear(96, 10))
opt = torch.optim.SGD(net.parameters(), lr=0.1, momentum=0.9)


def perturb(x, y, eps=0.06):
    net.eval()
    x = x.clone().requires_grad_()
    F.cross_entropy(net(x), y).backward()
    return (x + eps * x.grad.sign()).clamp(0, 1).detach()


for epoch in range(18):
    for i in torch.randperm(len(x_train)).split(60):
        harder = perturb(x_train[i], y_train[i])
        net.train()
        opt.zero_grad()
        F.cross_entropy(net(harder), y_train[i]).backward()
        opt.step()
x_test = perturb(x_test, y_test)
with torch.inference_mode():
    predicted = net(x_test).argmax(dim=-1)
print(f"score {accuracy_score(y_test, predicted):.4f}")
