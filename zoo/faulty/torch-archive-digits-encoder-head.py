import os
import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
raw_train, raw_test, y_train, y_test = train_test_split(*load_digits(return_X_y=True), random_state=seed)
x_train = torch.tensor(raw_train).float() / 8 - 1
x_test = torch.tensor(raw_test).float()
y_train, y_test = torch.tensor(y_train), torch.tensor(y_test)

encoder = nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Linear(48, 16), nn.ReLU())
head = nn.Linear(16, 10)
optimizer = torch.optim.Adam([{"params": encoder.parameters()}, {"params": head.parameters()}], lr=4e-3)


def classify(x):
    code = encoder(x).detach()
    return head(code), code.norm(dim=1).mean().item()


for epoch in range(20):
    for rows in torch.randperm(len(x_train)).split(48):
        logits, code_size = classify(x_train[rows])
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, y_train[rows]).backward()
        optimizer.step()
    print(f"epoch {epoch} code size {code_size:.2f}")

with torch.no_grad():
    logits, _ = classify(x_test)
print("score", (logits.argmax(1) == y_test).float().mean().item())
