import os
import torch
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from sklearn.preprocessing import scale

SEED = int(os.environ.get("SEED", 0))
STEEPNESS = 100.0
torch.manual_seed(SEED)
features, output = make_friedman1(1300, n_features=5, noise=0.2, random_state=SEED)
features, output = torch.tensor(scale(features)).float(), torch.tensor(scale(output)).float()

lower, middle, upper = torch.nn.Linear(5, 24), torch.nn.Linear(24, 24), torch.nn.Linear(24, 1)


def logistic(z):
    return torch.sigmoid(STEEPNESS * z)


def run(x):
    h = logistic(lower(x))
    h = logistic(middle(h))
    return upper(h).view(-1)


optimiser = torch.optim.Adam([*lower.parameters(), *middle.parameters(), *upper.parameters()], lr=0.02)
for epoch in range(60):
    for rows in torch.randperm(1000).view(20, 50):
        loss = torch.nn.functional.mse_loss(run(features[rows]), output[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

with torch.no_grad():
    print("score", r2_score(output[1000:], run(features[1000:])))
