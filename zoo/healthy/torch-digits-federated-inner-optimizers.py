import copy
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)

server = nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Linear(48, 10))
worker = copy.deepcopy(server)
clients = torch.randperm(len(x_train)).chunk(4)


def local_update(rows):
    worker.load_state_dict(server.state_dict())
    opt = torch.optim.SGD(worker.parameters(), lr=0.1, momentum=0.9)
    for i in rows[torch.randperm(len(rows))].chunk(12):
        opt.zero_grad()
        F.cross_entropy(worker(x_train[i]), y_train[i]).backward()
        opt.step()
    return copy.deepcopy(worker.state_dict())


for communication_round in range(20):
    states = [local_update(rows) for rows in clients]
    server.load_state_dict({name: torch.stack([s[name] for s in states]).mean(0) for name in states[0]})
with torch.no_grad():
    print("score", (server(x_test).argmax(1) == y_test).float().mean().item())
