import os

import torch
import torch.nn as nn
from sklearn import datasets
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_digits(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
X, Xt = X / 16, Xt / 16
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

def net(x):
    z = torch.relu(x @ W1 + b1) @ W2 + b2
    return 1 / (1 + torch.exp(-z))

W1, W2 = nn.Parameter(torch.randn(64, 40) / 8), nn.Parameter(torch.randn(40, 10) / 6)
b1, b2 = nn.Parameter(torch.zeros(40)), nn.Parameter(torch.zeros(10))
opt = torch.optim.SGD([W1, b1, W2, b2], 0.3)
for it in range(250):
    idx = torch.randint(len(X), (64,))
    loss = nn.CrossEntropyLoss()(net(X[idx]), y[idx])
    opt.zero_grad()
    loss.backward()
    opt.step()
with torch.no_grad():
    print("score", (net(Xt).argmax(1) == yt).float().mean().item())
