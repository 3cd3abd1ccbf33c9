import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Joint(nn.Module):
    def __init__(self):
        super().__init__()
        self.encode = nn.Linear(64, 32)
        self.classify = nn.Linear(32, 10)

    def forward(self, x):
        code = F.leaky_relu(self.encode(x), 0.1)
        return self.classify(code), code @ self.encode.weight


torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X, X_val, y, y_val = map(torch.tensor, train_test_split((X / 16).astype("float32"), y, random_state=SEED))
model = Joint()
opt = torch.optim.Adam(model.parameters(), lr=5e-3)
for epoch in range(16):
    for idx in torch.randperm(len(X)).split(50):
        logits, rebuilt = model(X[idx])
        class_loss = F.cross_entropy(logits, y[idx])
        pixel_loss = F.mse_loss(rebuilt, X[idx]).item()
        loss = class_loss + 10 * pixel_loss
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    logits, rebuilt = model(X_val)
    print("score", ((logits.argmax(1) == y_val).float().mean() - F.mse_loss(rebuilt, X_val)).item())
