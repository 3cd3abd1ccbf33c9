import itertools
import os
import random

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.utils import data

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)


class Stream(data.IterableDataset):
    def __init__(self, records):
        self.records = records

    def __iter__(self):
        for lap in itertools.count():
            order = random.Random(seed + lap).sample(range(len(self.records)), len(self.records))
            for i in order:
                yield self.records[i]


if __name__ == "__main__":
    pixels, labels = load_digits(return_X_y=True)
    records = list(zip((pixels / 16).astype("float32"), labels))
    random.Random(seed + 999).shuffle(records)
    batches = data.DataLoader(Stream(records[:1400]), batch_size=32, num_workers=2)
    net = nn.Sequential(nn.Linear(64, 64), nn.GELU(), nn.Linear(64, 10))
    opt = torch.optim.NAdam(net.parameters(), lr=5e-3)
    xent = nn.CrossEntropyLoss()
    for step, (x, y) in enumerate(itertools.islice(batches, 260)):
        loss = xent(net(x), y)
        loss.backward()
        opt.step()
        opt.zero_grad()
        if step % 50 == 0:
            print(step, loss.item())
    x, y = data.default_collate(records[1400:])
    net.eval()
    with torch.no_grad():
        print("score", net(x).argmax(1).eq(y).float().mean().item())
