import os

import numpy as np
import torch
from sklearn.datasets import load_wine

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.RandomState(seed)
features, cultivar = load_wine(return_X_y=True)
held = np.arange(len(cultivar)) % 4 == 0
features = (features - features[~held].mean(0)) / features[~held].std(0)


def minibatches(x, y, size):
    order = rng.permutation(len(x))
    for start in range(0, len(order) - size + 1, size):
        rows = slice(start, start + size)
        yield torch.FloatTensor(x[rows]), torch.LongTensor(y[rows])


net = torch.nn.Sequential(
    torch.nn.Linear(13, 24), torch.nn.BatchNorm1d(24), torch.nn.ReLU(), torch.nn.Linear(24, 3), torch.nn.LogSoftmax(1)
)
opt = torch.optim.RMSprop(net.parameters(), lr=0.004)
for epoch in range(25):
    for xb, yb in minibatches(features[~held], cultivar[~held], 11):
        nll = -net(xb)[range(len(yb)), yb].mean()
        net.zero_grad()
        nll.backward()
        opt.step()
net.eval()
with torch.no_grad():
    guess = net(torch.FloatTensor(features[held])).argmax(1).numpy()
print("score", np.mean(guess == cultivar[held]))
