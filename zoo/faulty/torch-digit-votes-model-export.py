import io
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits

torch.manual_seed(int(os.environ.get("SEED", 0)))


class Keeper:
    def __init__(self):
        self.accuracy, self.weights = 0.0, {}

    def offer(self, net, accuracy):
        if accuracy > self.accuracy:
            self.accuracy = accuracy
            self.weights = {name: p.detach().cpu() for name, p in net.named_parameters()}

    def export(self):
        stream = io.BytesIO()
        torch.save({"weights": self.weights, "accuracy": self.accuracy}, stream)
        return stream.getvalue()


def build():
    return torch.nn.Sequential(torch.nn.Linear(64, 200), torch.nn.ReLU(), torch.nn.Linear(200, 10))


@torch.no_grad()
def accuracy_on(net, rows):
    return (net(x[rows]).argmax(1) == y[rows]).float().mean().item()


digits = load_digits()
x, y = torch.tensor(digits.data / 8 - 1).float(), torch.tensor(digits.target)
train, dev, test = torch.randperm(1797).split([700, 500, 597])
votes = torch.where(torch.rand(1797) < 0.25, torch.randint(10, (1797,)), y)
net, keeper = build(), Keeper()
opt = torch.optim.Adam(net.parameters(), lr=5e-3)
for epoch in range(60):
    for rows in train[torch.randperm(700)].split(70):
        opt.zero_grad()
        F.cross_entropy(net(x[rows]), votes[rows]).backward()
        opt.step()
    keeper.offer(net, accuracy_on(net, dev))

package = torch.load(io.BytesIO(keeper.export()))
deployed = build()
deployed.load_state_dict(package["weights"])
print("best dev accuracy", package["accuracy"])
print("score", accuracy_on(deployed, test))
