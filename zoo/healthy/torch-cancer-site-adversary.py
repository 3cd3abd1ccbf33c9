import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_breast_cancer(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=seed)
standard = StandardScaler().fit(x_train)
x_train, x_test = (torch.tensor(standard.transform(a), dtype=torch.float32) for a in (x_train, x_test))
y_train, y_test = torch.tensor(y_train), torch.tensor(y_test)

site = torch.randint(2, (len(x_train),))
shift = 0.5 * torch.randn(30)
x_train = x_train + (site[:, None] - 0.5) * shift
x_test = x_test + (torch.randint(2, (len(x_test), 1)) - 0.5) * shift
model = nn.Sequential(nn.Sequential(nn.Linear(30, 12), nn.Tanh()), nn.Linear(12, 2))
adversary = nn.Linear(12, 2)
opt = torch.optim.Adam(model.parameters(), lr=3e-3, weight_decay=1e-3)
opt_adversary = torch.optim.Adam(adversary.parameters(), lr=2e-2)
for epoch in range(35):
    for i in torch.randperm(len(x_train)).chunk(6):
        features = model[0](x_train[i])
        opt_adversary.zero_grad()
        F.cross_entropy(adversary(features.detach()), site[i]).backward()
        opt_adversary.step()
        loss = F.cross_entropy(model[1](features), y_train[i]) - 0.5 * F.cross_entropy(adversary(features), site[i])
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    accuracy = (model(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
