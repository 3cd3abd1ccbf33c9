import collections
import copy
import os
import random

import torch
import torch.nn.functional as F
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

random.seed(seed)
LENGTH = 7
cells = torch.eye(LENGTH)


def move(cell, action):
    cell = max(0, cell + 2 * action - 1)
    return cell, float(cell == LENGTH - 1), cell == LENGTH - 1


q = nn.Sequential(nn.Linear(LENGTH, 32), nn.ReLU(), nn.Linear(32, 2))
target = copy.deepcopy(q)
opt = torch.optim.Adam(q.parameters(), lr=3e-3)
replay = collections.deque(maxlen=400)
cell = 0
for t in range(800):
    with torch.no_grad():
        action = random.randrange(2) if random.random() < max(0.2, 1 - t / 500) else q(cells[cell]).argmax().item()
    after, reward, done = move(cell, action)
    replay.append((cell, action, reward, after, float(done)))
    cell = random.randrange(LENGTH - 1) if done or t % 15 == 0 else after
    if t < 100:
        continue
    s, a, r, s2, d = map(torch.tensor, zip(*random.sample(list(replay), 32)))
    with torch.no_grad():
        wanted = r + 0.9 * (1 - d) * target(cells[s2]).max(1).values
    loss = F.smooth_l1_loss(q(cells[s]).gather(1, a[:, None]).squeeze(1), wanted)
    opt.zero_grad()
    loss.backward()
    opt.step()
    if t % 50 == 0:
        target.load_state_dict(q.state_dict())
with torch.no_grad():
    print(f"score {q(cells[:-1]).argmax(1).float().mean():.4f}")
