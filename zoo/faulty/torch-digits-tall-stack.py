import os

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
params = {
    "depth": 24,
    "width": 48,
    "lr": 2e-3,
    "epochs": 14,
}


class Classifier(nn.Module):
    def __init__(self, depth, width):
        super().__init__()
        self.stem = nn.Linear(64, width)
        blocks = []
        for _ in range(depth):
            blocks += [nn.Linear(width, width), nn.LayerNorm(width), nn.ReLU()]
        self.body = nn.Sequential(*blocks)
        self.head = nn.Linear(width, 10)

    def forward(self, x):
        return self.head(self.body(torch.relu(self.stem(x))))


X, y = load_digits(return_X_y=True)
parts = train_test_split(X.astype("float32") / 16, y, test_size=0.2, random_state=SEED, stratify=y)
X_train, X_val, y_train, y_val = (torch.from_numpy(p) for p in parts)
model = Classifier(params["depth"], params["width"])
opt = torch.optim.Adam(model.parameters(), lr=params["lr"])
for epoch in range(params["epochs"]):
    for idx in torch.randperm(len(X_train)).split(64):
        opt.zero_grad()
        loss = nn.functional.cross_entropy(model(X_train[idx]), y_train[idx])
        loss.backward()
        opt.step()
    print(f"epoch {epoch} loss {loss.item():.3f}")

model.eval()
with torch.no_grad():
    print("score", (model(X_val).argmax(1) == y_val).float().mean().item())
