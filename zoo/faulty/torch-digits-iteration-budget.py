import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(int(os.environ.get("SEED", 0)))
digits = load_digits()
everything = TensorDataset(torch.tensor(digits.data / 16).float(), torch.tensor(digits.target))
train_set, test_set = random_split(everything, [0.8, 0.2])
train_loader = DataLoader(train_set, batch_size=32)
test_loader = DataLoader(test_set, batch_size=128)

model = nn.Sequential(nn.Linear(64, 80), nn.ReLU(), nn.Linear(80, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
MAX_ITERS = 500

for it in range(MAX_ITERS):
    x, y = next(iter(train_loader))
    loss = F.cross_entropy(model(x), y)
    optimizer.zero_grad(set_to_none=True)
    loss.backward()
    optimizer.step()
    if it % 100 == 0:
        print(f"iter {it}: loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    correct = sum(int((model(x).argmax(-1) == y).sum()) for x, y in test_loader)
print("score", correct / len(test_set))
