import os

import torch
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = load_breast_cancer(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=seed)
standard = StandardScaler().fit(x_train)
x_train, x_test = (torch.tensor(standard.transform(a), dtype=torch.float32) for a in (x_train, x_test))
y_train, y_test = torch.tensor(y_train), torch.tensor(y_test)

signs = 2.0 * y_train - 1
w = torch.zeros(30, requires_grad=True)
b = torch.zeros((), requires_grad=True)
for epoch in range(25):
    for i in torch.randperm(len(signs)).split(32):
        margin = signs[i] * (x_train[i] @ w + b)
        loss = torch.clamp(1 - margin, min=0).mean() + 0.005 * w.dot(w)
        loss.backward()
        for p in (w, b):
            p.data -= 0.05 * p.grad
            p.grad.data.zero_()
with torch.no_grad():
    print(f"score {((x_test @ w + b > 0) == y_test.bool()).float().mean():.4f}")
