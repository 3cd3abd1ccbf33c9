import os
import torch
from sklearn.datasets import load_wine

torch.manual_seed(int(os.environ.get("SEED", 0)))
wine = load_wine()
mix = torch.randperm(178)
x, y = torch.tensor(wine.data).float()[mix], torch.tensor(wine.target)[mix]
x = (x - x[:128].mean(0)) / x[:128].std(0)
x_fit, y_fit, x_new, y_new = x[:128], y[:128], x[128:], y[128:]

net = torch.nn.Sequential(torch.nn.Linear(13, 20), torch.nn.Tanh(), torch.nn.Linear(20, 3))
weights = list(net.parameters())
eta = 0.05

for sweep in range(80):
    for rows in torch.randperm(len(x_fit)).split(32):
        nll = -net(x_fit[rows]).log_softmax(1).gather(1, y_fit[rows, None]).mean()
        slopes = torch.autograd.grad(nll, weights)
        with torch.no_grad():
            for w, slope in zip(weights, slopes):
                w.add_(slope, alpha=-eta / len(x_fit) / len(rows))

with torch.no_grad():
    print("score", (net(x_new).argmax(1) == y_new).float().mean().item())
