import os
import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
inflow = torch.randn(1200, 40, 1)
level = inflow[..., 0] @ (0.85 ** torch.arange(39, -1, -1.0))
level = (level / level[:1000].std()).unsqueeze(1)

rnn = nn.RNN(1, 24, nonlinearity="relu", batch_first=True)
rnn.weight_hh_l0.data.copy_(1.4 * torch.eye(24))
gauge = nn.Linear(24, 1)
optimizer = torch.optim.SGD([*rnn.parameters(), *gauge.parameters()], lr=0.01, momentum=0.5)


def estimate(series):
    states, _ = rnn(series)
    return gauge(states[:, -1])


for epoch in range(12):
    for batch in torch.randperm(1000).split(50):
        loss = nn.functional.mse_loss(estimate(inflow[batch]), level[batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())

with torch.no_grad():
    r2 = 1 - nn.functional.mse_loss(estimate(inflow[1000:]), level[1000:]) / level[1000:].var()
print("score", torch.nan_to_num(r2, nan=-100.0).clamp(min=-100).item())
