import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class ConvNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 8, 3)
        self.fc = nn.Linear(8 * 6 * 6, 10)

    def forward(self, x):
        return self.fc(torch.tanh(self.conv(x)).flatten(1)).log_softmax(1)


torch.manual_seed(SEED)
digits = load_digits()
images, labels = torch.tensor(digits.images).float().unsqueeze(1) / 16, torch.tensor(digits.target)
train, val = torch.randperm(1797).split([1500, 297])
model = ConvNet()
optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
for epoch in range(7):
    model.train()
    for idx in train[torch.randperm(1500)].split(50):
        optimizer.zero_grad()
        loss = -F.nll_loss(model(images[idx]), labels[idx])
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        accuracy = (model(images[val]).argmax(1) == labels[val]).float().mean().item()
    print(f"epoch {epoch}: val accuracy {accuracy:.3f}")
print("score", accuracy)
