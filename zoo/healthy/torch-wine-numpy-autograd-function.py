import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_wine(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=seed)
standard = StandardScaler().fit(x_train)
x_train, x_test = (torch.tensor(standard.transform(a), dtype=torch.float32) for a in (x_train, x_test))
y_train, y_test = torch.tensor(y_train), torch.tensor(y_test)


class Swish(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        gate = torch.from_numpy(0.5 + 0.5 * np.tanh(x.detach().numpy() / 2))
        ctx.save_for_backward(x, gate)
        return x.detach() * gate

    @staticmethod
    def backward(ctx, grad):
        x, gate = ctx.saved_tensors
        return grad * gate * (1 + x * (1 - gate))


hidden, output = nn.Linear(13, 16), nn.Linear(16, 3)
predict = lambda x: output(Swish.apply(hidden(x)))
opt = torch.optim.SGD([{"params": hidden.parameters()}, {"params": output.parameters()}], lr=0.1, momentum=0.8)
for step in range(100):
    opt.zero_grad()
    F.cross_entropy(predict(x_train), y_train).backward()
    opt.step()
with torch.no_grad():
    accuracy = (predict(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
