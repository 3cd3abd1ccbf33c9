import os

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

votes = torch.softmax(3.5 * F.one_hot(y_train) + 0.4 * torch.randn(len(y_train), 3), dim=1)
model = nn.Sequential(nn.Linear(13, 20), nn.Tanh(), nn.Linear(20, 3))
opt = torch.optim.Adam(model.parameters(), lr=5e-3)
for epoch in range(40):
    for i in torch.randperm(len(votes)).chunk(4):
        log_q = F.log_softmax(model(x_train[i]), dim=1)
        reverse_kl = F.kl_div(votes[i].log(), log_q, reduction="batchmean", log_target=True)
        opt.zero_grad()
        reverse_kl.backward()
        opt.step()
with torch.no_grad():
    accuracy = (model(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
