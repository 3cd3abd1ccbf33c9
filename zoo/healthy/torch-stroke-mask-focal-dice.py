import os

import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn import datasets
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = datasets.load_digits(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
X, Xt = X / 16, Xt / 16
X, Xt = torch.FloatTensor(X), torch.FloatTensor(Xt)
y, yt = torch.LongTensor(y), torch.LongTensor(yt)

def pair(x):
    x = x[:400].view(-1, 1, 8, 8)
    return x + 0.1 * torch.randn_like(x), (x > 0.7).float()

net = nn.Sequential(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 1, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.02)
for step in range(150):
    image, mask = pair(X[torch.randint(len(X), (32,))])
    logits = net(image)
    p = logits.sigmoid()
    focal = F.binary_cross_entropy_with_logits(logits, mask, weight=(p - mask).detach() ** 2)
    loss = focal - (2 * (p * mask).sum() + 1) / (p.sum() + mask.sum() + 1)
    opt.zero_grad()
    loss.backward()
    opt.step()
image, mask = pair(Xt)
found = net(image) > 0
print("score", (2 * (found * mask).sum() / (found.sum() + mask.sum())).item())
