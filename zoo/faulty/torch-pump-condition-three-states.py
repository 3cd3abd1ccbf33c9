import os

import numpy as np
import torch
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)
STATES = ["normal", "worn bearing", "cavitation"]
signature = np.array([[0, 0, 0, 0, 0], [1.1, 0.9, 0, -0.6, 0], [-0.8, 0, 1.1, 0.7, 0]])
state = rng.choice(3, size=12000, p=[0.98, 0.012, 0.008])
sensors = torch.tensor(signature[state] + rng.normal(size=(12000, 5)), dtype=torch.float32)
state = torch.tensor(state)
x, y, x_val, y_val = sensors[:8000], state[:8000], sensors[8000:], state[8000:]


class Monitor(nn.Module):
    def __init__(self):
        super().__init__()
        self.a, self.b = nn.Linear(5, 10), nn.Linear(10, len(STATES))

    def forward(self, readings):
        return self.b(self.a(readings).tanh()).log_softmax(-1)


monitor = Monitor()
sgd = torch.optim.SGD(monitor.parameters(), lr=0.02, momentum=0.9)
for step in range(600):
    rows = torch.randint(len(x), (128,))
    loss = -monitor(x[rows]).gather(1, y[rows, None]).mean()
    sgd.zero_grad()
    loss.backward()
    sgd.step()

with torch.no_grad():
    called = monitor(x_val).argmax(1)
print("accuracy", (called == y_val).float().mean().item())
recalls = [(called[y_val == k] == k).float().mean().item() for k in range(3)]
print(dict(zip(STATES, recalls)))
print("score", sum(recalls) / 3)
