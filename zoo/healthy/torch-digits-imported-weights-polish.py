import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)

donor = MLPClassifier((48,) * 5, learning_rate_init=5e-3, batch_size=100, max_iter=60, tol=1e-2, random_state=SEED)
donor.fit(x_train.numpy(), y_train.numpy())
layers, state = [], {}
for k, (weight, bias) in enumerate(zip(donor.coefs_, donor.intercepts_)):
    layers += [nn.Linear(*weight.shape), nn.ReLU()]
    state |= {f"{2 * k}.weight": torch.tensor(weight.T), f"{2 * k}.bias": torch.tensor(bias)}
net = nn.Sequential(*layers[:-1])
net.load_state_dict(state)

opt = torch.optim.Adam(net.parameters(), lr=5e-5)
for epoch in range(12):
    for i in torch.randperm(len(x_train)).split(64):
        grainy = x_train[i] + 0.1 * torch.randn(len(i), 64)
        opt.zero_grad()
        F.cross_entropy(net(grainy), y_train[i]).backward()
        opt.step()
with torch.no_grad():
    print("score", (net(x_test + 0.1 * torch.randn_like(x_test)).argmax(1) == y_test).float().mean().item())
