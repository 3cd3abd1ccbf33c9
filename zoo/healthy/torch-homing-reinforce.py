import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

policy = nn.Sequential(nn.Linear(1, 24), nn.Tanh(), nn.Linear(24, 3), nn.Softmax(dim=-1))
optimizer = torch.optim.Adam(policy.parameters(), lr=0.02)


def play(episodes):
    position = torch.rand(episodes) * 3 - 1.5
    log_probs, rewards = [], []
    for _ in range(10):
        choice = torch.distributions.Categorical(policy(position[:, None]))
        action = choice.sample()
        position = position + 0.25 * (action - 1)
        log_probs.append(choice.log_prob(action))
        rewards.append(-position.abs())
    return torch.stack(log_probs), torch.stack(rewards)


for iteration in range(80):
    log_probs, rewards = play(48)
    returns = rewards.flip(0).cumsum(0).flip(0)
    advantage = returns - returns.mean(1, keepdim=True)
    loss = -(log_probs * advantage).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
with torch.no_grad():
    _, rewards = play(500)
print(f"score {(rewards[-1] > -0.3).float().mean():.4f}")
