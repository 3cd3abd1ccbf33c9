import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.actor = nn.Sequential(nn.Linear(3, 32), nn.Tanh(), nn.Linear(32, 2))
        self.critic = nn.Sequential(nn.Linear(3, 32), nn.Tanh(), nn.Linear(32, 1))
        self.log_std = nn.Parameter(torch.full((2,), -0.5))

    def forward(self, obs):
        return torch.distributions.Normal(self.actor(obs), self.log_std.exp()), self.critic(obs).squeeze(-1)


@torch.no_grad()
def rollout(n):
    puck, rows = torch.randn(n, 2), []
    for t in range(8):
        obs = torch.cat([puck, torch.full((n, 1), t / 4 - 1)], 1)
        dist, value = agent(obs)
        action = dist.sample()
        puck = puck + 0.4 * action.clamp(-1, 1)
        rows.append((obs, action, dist.log_prob(action).sum(1), value, -puck.norm(dim=1) / 4))
    obs, action, logp, value, reward = map(torch.stack, zip(*rows))
    returns = reward.flip(0).cumsum(0).flip(0)
    return [v.flatten(0, 1) for v in (obs, action, logp, returns - value, returns)], puck


agent = Agent()
opt = torch.optim.Adam(agent.parameters(), lr=5e-3, eps=1e-5)
for update in range(25):
    (obs, action, old_logp, adv, returns), _ = rollout(48)
    adv = (adv - adv.mean()) / (adv.std() + 1e-8)
    for _ in range(4):
        for i in torch.randperm(len(obs)).chunk(2):
            dist, value = agent(obs[i])
            ratio = (dist.log_prob(action[i]).sum(1) - old_logp[i]).exp()
            gain = torch.min(ratio * adv[i], ratio.clamp(0.8, 1.2) * adv[i]).mean()
            loss = -gain + 0.5 * F.mse_loss(value, returns[i]) - 0.005 * dist.entropy().mean()
            opt.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 0.5)
            opt.step()
print(f"score {(rollout(400)[1].norm(dim=1) < 0.5).float().mean():.4f}")
