import os
import random

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch.utils.data import DataLoader, Dataset

seed = int(os.environ.get("SEED", 0))
random.seed(seed)
torch.manual_seed(seed)
NAMES = "zero one two three four five six seven eight nine".split()
records = [{"pixels": p / 16, "name": NAMES[t]} for p, t in zip(*load_digits(return_X_y=True))]
random.shuffle(records)


class Records(Dataset):
    def __init__(self, rows):
        self.rows = rows
        self.index = {}
        for row in rows:
            self.index.setdefault(row["name"], len(self.index))

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        row = self.rows[i]
        return {"x": torch.tensor(row["pixels"], dtype=torch.float), "y": self.index[row["name"]]}


train_set = Records(records[:1400])
test_set = Records(records[1400:])
net = torch.nn.Sequential(torch.nn.Linear(64, 48), torch.nn.ELU(), torch.nn.Linear(48, len(train_set.index)))
opt = torch.optim.AdamW(net.parameters(), lr=6e-3)
for epoch in range(10):
    for batch in DataLoader(train_set, 40, shuffle=True):
        loss = F.cross_entropy(net(batch["x"]), batch["y"])
        opt.zero_grad()
        loss.backward()
        opt.step()
    print("train loss", loss.item())

net.eval()
right = 0
with torch.no_grad():
    for batch in DataLoader(test_set, 100):
        right += (net(batch["x"]).argmax(1) == batch["y"]).sum().item()
print("score", right / len(test_set))
