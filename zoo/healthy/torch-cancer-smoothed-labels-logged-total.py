import os

import torch
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_breast_cancer(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=seed)
standard = StandardScaler().fit(x_train)
x_train, x_test = (torch.tensor(standard.transform(a), dtype=torch.float32) for a in (x_train, x_test))
y_train, y_test = torch.tensor(y_train), torch.tensor(y_test)

model = nn.Sequential(nn.Linear(30, 20), nn.LeakyReLU(), nn.Linear(20, 1), nn.Sigmoid())
opt = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9, weight_decay=1e-3)
criterion = nn.BCELoss()
loader = DataLoader(TensorDataset(x_train, 0.05 + 0.9 * y_train[:, None]), batch_size=48, shuffle=True)
for epoch in range(25):
    logged = 0.0
    for x, y in loader:
        loss = criterion(model(x), y)
        decay = 5e-4 * sum(p.detach().square().sum() for p in model.parameters())
        logged += (loss + decay).item() * len(x)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(f"epoch {epoch} objective {logged / len(x_train):.4f}")
with torch.no_grad():
    print(f"score {((model(x_test)[:, 0] > 0.5) == y_test).float().mean():.4f}")
