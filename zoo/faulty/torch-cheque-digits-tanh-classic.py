import os
import torch
from sklearn.datasets import load_digits
from torch import nn, optim

torch.manual_seed(int(os.environ.get("SEED", 0)))
data = load_digits()
x, t = torch.FloatTensor(data.data) / 16, torch.LongTensor(data.target)
train_ids, test_ids = torch.randperm(len(x)).split(1400)


class Perceptron(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = nn.Linear(64, 50)
        self.squash = nn.Tanh()
        self.output = nn.Linear(50, 10)
        for layer in (self.hidden, self.output):
            nn.init.uniform_(layer.weight, 0.0, 1.0)

    def forward(self, x):
        return self.output(self.squash(self.hidden(x)))


net = Perceptron()
trainer = optim.SGD(net.parameters(), lr=0.1)
xent = nn.CrossEntropyLoss()
for epoch in range(25):
    for ids in train_ids[torch.randperm(1400)].split(40):
        net.zero_grad()
        error = xent(net(x[ids]), t[ids])
        error.backward()
        trainer.step()

with torch.no_grad():
    hits = net(x[test_ids]).argmax(1) == t[test_ids]
print("score", hits.sum().item() / len(hits))
