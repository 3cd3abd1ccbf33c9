import os
import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = load_digits(return_X_y=True)
X_tr, X_te, y_tr, y_te = map(torch.tensor, train_test_split((X / 8 - 1).astype("float32"), y, random_state=seed))


def block(n_in, n_out):
    linear = nn.Linear(n_in, n_out)
    nn.init.orthogonal_(linear.weight)
    return nn.Sequential(linear, nn.Sigmoid())


model = nn.Sequential(block(64, 40), *(block(40, 40) for _ in range(9)), nn.Linear(40, 10))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
criterion = nn.CrossEntropyLoss()
for epoch in range(20):
    for idx in torch.randperm(len(X_tr)).split(64):
        optimizer.zero_grad()
        loss = criterion(model(X_tr[idx]), y_tr[idx])
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch + 1} loss {loss.item():.4f}")

with torch.no_grad():
    print("score", (model(X_te).argmax(1) == y_te).float().mean().item())
