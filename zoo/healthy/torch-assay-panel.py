import os

import torch
import torch.nn.functional as F
from sklearn.metrics import roc_auc_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
BITS, ASSAYS, TRAIN = 96, 5, 3200

fingerprints = (torch.rand(4000, BITS) < 0.12).float()
activity = torch.tanh(fingerprints @ torch.randn(BITS, 6) / 3) @ torch.randn(6, ASSAYS)
results = (activity > activity.quantile(0.75, dim=0)).float()
# Each compound was only run through some of the assays.
results[torch.rand_like(results) < 0.4] = float("nan")


class PanelNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.shared = nn.Sequential(nn.Linear(BITS, 64), nn.ReLU(), nn.Dropout(0.3))
        self.heads = nn.ModuleList(nn.Linear(64, 1) for _ in range(ASSAYS))

    def forward(self, bits):
        h = self.shared(bits)
        return torch.cat([head(h) for head in self.heads], dim=1)


model = PanelNet()
optimizer = torch.optim.NAdam(model.parameters(), lr=3e-3)
loader = torch.utils.data.DataLoader(
    torch.utils.data.TensorDataset(fingerprints[:TRAIN], results[:TRAIN]), batch_size=64, shuffle=True
)

for epoch in range(10):
    for bits, outcome in loader:
        measured = ~outcome.isnan()
        loss = F.binary_cross_entropy_with_logits(model(bits)[measured], outcome[measured])
        for p in model.parameters():
            p.grad = None
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch} loss {loss.item():.4f}")

# Monte Carlo dropout gives the chemists an uncertainty for every prediction.
model.eval()
for module in model.modules():
    if isinstance(module, nn.Dropout):
        module.train()
with torch.no_grad():
    draws = torch.stack([model(fingerprints[TRAIN:]).sigmoid() for _ in range(25)])
print(f"mean uncertainty {draws.std(0).mean().item():.4f}")

aucs = []
for truth, prob in zip(results[TRAIN:].T, draws.mean(0).T):
    known = ~truth.isnan()
    aucs.append(roc_auc_score(truth[known].numpy(), prob[known].numpy()))
print("score", sum(aucs) / len(aucs))
