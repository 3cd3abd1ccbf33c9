import os
import random
from collections import deque

import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

random.seed(SEED)
critic = nn.Sequential(nn.Linear(1, 64), nn.Dropout(0.02), nn.LayerNorm(64), nn.ReLU(), nn.Linear(64, 1))
opt = torch.optim.Adam(critic.parameters(), 2e-3)
replay = deque(maxlen=1500)
GAMMA, PULL = 0.7, 0.8

position = torch.randn(1)
for step in range(700):
    for _ in range(4):
        following = PULL * position + 0.6 * torch.randn(1)
        replay.append((position, 0.5 * position, following))
        position = following
    if len(replay) < 128:
        continue
    state, reward, successor = map(torch.stack, zip(*random.sample(replay, 64)))
    with torch.no_grad():
        target = reward + GAMMA * critic(successor)
    loss = F.mse_loss(critic(state), target)
    opt.zero_grad()
    loss.backward()
    opt.step()

critic.eval()
grid = torch.linspace(-2, 2, 101)[:, None]
with torch.no_grad():
    print("score", r2_score(0.5 * grid / (1 - GAMMA * PULL), critic(grid)))
