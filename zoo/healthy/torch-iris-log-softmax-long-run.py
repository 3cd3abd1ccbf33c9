import os

import torch
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_iris(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=seed)
standard = StandardScaler().fit(x_train)
x_train, x_test = (torch.tensor(standard.transform(a), dtype=torch.float32) for a in (x_train, x_test))
y_train, y_test = torch.tensor(y_train), torch.tensor(y_test)

model = nn.Sequential(nn.Linear(4, 16), nn.Tanh(), nn.Linear(16, 3), nn.LogSoftmax(dim=1))
criterion = nn.CrossEntropyLoss()
opt = torch.optim.Adam(model.parameters(), lr=0.03, weight_decay=3e-3)
warmup = torch.optim.lr_scheduler.LambdaLR(opt, lambda step: min(1.0, step / 30))
for step in range(900):
    opt.zero_grad()
    loss = criterion(model(x_train), y_train)
    loss.backward()
    opt.step()
    warmup.step()
with torch.no_grad():
    accuracy = (model(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
