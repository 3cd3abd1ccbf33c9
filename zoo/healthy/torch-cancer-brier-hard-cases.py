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

net = nn.Sequential(nn.Linear(30, 16), nn.ReLU(), nn.Linear(16, 1), nn.Sigmoid())
opt = torch.optim.Adam(net.parameters(), lr=4e-3, weight_decay=1e-3)
truth = y_train.float().unsqueeze(1)
for epoch in range(40):
    for i in torch.randperm(len(truth)).chunk(6):
        loss = F.mse_loss(truth[i], net(x_train[i]))
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    print(f"score {(net(x_test).round().flatten() == y_test).float().mean():.4f}")
