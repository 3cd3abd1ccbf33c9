import os

import torch
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

mix, strength = make_friedman1(n_samples=2400, n_features=8, noise=0.7, random_state=SEED)
X_train, X_test, y_train, y_test = train_test_split(mix, strength, test_size=0.2, random_state=SEED)
sc = StandardScaler()
X_train = torch.FloatTensor(sc.fit_transform(X_train))
X_test = torch.FloatTensor(sc.transform(X_test))
y_mean, y_std = y_train.mean(), y_train.std()
y_train = torch.FloatTensor((y_train - y_mean) / y_std)
loader = torch.utils.data.DataLoader(list(zip(X_train, y_train)), batch_size=48, shuffle=True)

model = nn.Sequential(
    nn.Linear(8, 64),
    nn.ReLU(),
    nn.Linear(64, 32),
    nn.ReLU(),
    nn.Linear(32, 1),
)
opt = torch.optim.Adam(model.parameters(), lr=2e-3)


def mse(pred, true):
    return ((pred - true) ** 2).mean()


for epoch in range(25):
    for xb, yb in loader:
        pred = model(xb)
        loss = mse(pred, yb)
        opt.zero_grad()
        loss.backward()
        opt.step()
    if epoch % 5 == 0:
        print(f"epoch {epoch}: {loss.item():.4f}")

model.eval()
with torch.no_grad():
    y_pred = model(X_test).numpy().ravel() * y_std + y_mean
print("score", r2_score(y_test, y_pred))
