import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, Y = load_digits(return_X_y=True)
parts = train_test_split(X.astype("float32") / 16, Y, train_size=1500, stratify=Y, random_state=seed)
x_train, x_test, y_train, y_test = map(torch.from_numpy, parts)


class Reader(nn.Module):
    def __init__(self, width=24):
        super().__init__()
        self.row, self.context = nn.Linear(8, width), nn.Linear(64, width)
        self.position = nn.Parameter(0.3 * torch.randn(8, width))
        self.cross = nn.MultiheadAttention(width, 2, batch_first=True)
        self.importance, self.head = nn.Linear(width, 1), nn.Linear(width, 10)

    def forward(self, x):
        rows = self.row(x.view(-1, 8, 8)) + self.position
        context = self.context(x)[:, None]
        rows = F.gelu(rows + self.cross(rows, context, context)[0])
        return self.head((self.importance(rows).softmax(dim=1) * rows).sum(1))


model = Reader()
opt = torch.optim.Adam(model.parameters(), lr=8e-3)
for epoch in range(14):
    for i in torch.randperm(len(x_train)).split(75):
        opt.zero_grad()
        F.cross_entropy(model(x_train[i]), y_train[i]).backward()
        opt.step()
model.eval()
with torch.no_grad():
    accuracy = (model(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
