import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
STEPS, BATCH, SWITCHES = 4000, 64, 20

# the lamp is wired to three of the switches
bits = torch.unique(torch.randint(2, (9000, SWITCHES)), dim=0)
bits = bits[torch.randperm(len(bits))]
lamp = bits[:, [2, 7, 13]].sum(1) % 2
panel = bits.float() * 2 - 1
x_train, y_train = panel[:8000], lamp[:8000]
x_test, y_test = panel[8000:], lamp[8000:]

model = nn.Sequential(nn.Linear(SWITCHES, 64), nn.ReLU(), nn.Linear(64, 2))
optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
criterion = nn.CrossEntropyLoss()

running = 0.0
for step in range(1, STEPS + 1):
    idx = torch.randint(len(x_train), (BATCH,))
    loss = criterion(model(x_train[idx]), y_train[idx])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    running += loss.item()
    if step % 400 == 0:
        print(f"step {step} loss {running / 400:.3f}")
        running = 0.0

model.eval()
with torch.no_grad():
    accuracy = (model(x_test).argmax(1) == y_test).float().mean().item()
print("score", accuracy)
