import os
import torch
from sklearn.datasets import load_diabetes

torch.manual_seed(int(os.environ.get("SEED", 0)))
X, y = (torch.tensor(a, dtype=torch.float32) for a in load_diabetes(return_X_y=True))
fit, held = torch.randperm(len(X)).split(350)
X = (X - X[fit].mean(0)) / X[fit].std(0)
y = (y - y[fit].mean()) / y[fit].std()

theta = torch.zeros(10, requires_grad=True)
intercept = torch.zeros((), requires_grad=True)
alpha = 0.27

for iteration in range(150):
    J = ((X[fit] @ theta + intercept - y[fit]) ** 2).mean()
    J.backward()
    theta.data -= alpha * theta.grad
    intercept.data -= alpha * intercept.grad
    theta.grad.zero_()
    intercept.grad.zero_()
    if iteration % 25 == 0:
        print(iteration, J.item())

with torch.no_grad():
    residual = X[held] @ theta + intercept - y[held]
    print("score", torch.nan_to_num(1 - residual.pow(2).mean() / y[held].var(), nan=-1e6).clamp(min=-1e6).item())
