import os
from collections import defaultdict

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(int(os.environ.get("SEED", 0)))


class Monitor:
    def __init__(self, model):
        self.seen = defaultdict(list)
        for name, module in model.named_modules():
            if isinstance(module, nn.ReLU):
                module.register_forward_hook(lambda m, args, out, name=name: self.record(name, out))

    def record(self, name, output):
        self.seen[name].append(output.detach())

    def summary(self):
        return {name: round((outs[-1] > 0).float().mean().item(), 3) for name, outs in self.seen.items()}


digits = load_digits()
data = TensorDataset(torch.tensor(digits.images / 16).float().unsqueeze(1), torch.tensor(digits.target))
train, test = random_split(data, [1440, 357])
model = nn.Sequential(nn.Conv2d(1, 32, 3, padding=1), nn.ReLU(), nn.Flatten(), nn.Linear(2048, 10))
monitor = Monitor(model)
optimizer = torch.optim.SGD(model.parameters(), lr=0.03, momentum=0.9)
criterion = nn.CrossEntropyLoss()
for epoch in range(10):
    for x, y in DataLoader(train, batch_size=48, shuffle=True):
        optimizer.zero_grad()
        criterion(model(x), y).backward()
        optimizer.step()
    print(f"epoch {epoch} active share {monitor.summary()}")

model.eval()
x, y = test[:]
with torch.no_grad():
    print("score", (model(x).argmax(1) == y).float().mean().item())
