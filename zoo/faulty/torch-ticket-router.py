import os
import random

import torch
import torch.nn as nn

seed = int(os.environ.get("SEED", 0))
random.seed(seed)
torch.manual_seed(seed)

QUEUES = ["billing", "shipping", "login", "returns", "other"]
VOCAB = 400


def make_ticket():
    queue = random.randrange(len(QUEUES))
    words = [
        queue * 30 + random.randrange(40) if random.random() < 0.45 else random.randrange(VOCAB)
        for _ in range(random.randint(8, 25))
    ]
    return queue, words


def collate(batch):
    labels = torch.tensor([q for q, _ in batch])
    text = torch.tensor([w for _, words in batch for w in words])
    offsets = torch.tensor([0] + [len(words) for _, words in batch[:-1]]).cumsum(0)
    return labels, text, offsets


class Router(nn.Module):
    def __init__(self, dim=32):
        super().__init__()
        self.embedding = nn.EmbeddingBag(VOCAB, dim)
        self.hidden = nn.Linear(dim, 48)
        self.out = nn.Linear(48, len(QUEUES))

    def forward(self, text, offsets):
        h = torch.relu(self.hidden(self.embedding(text, offsets)))
        return self.out(h)


tickets = [make_ticket() for _ in range(4600)]
train_dl = torch.utils.data.DataLoader(tickets[:4000], batch_size=64, shuffle=True, collate_fn=collate)
model = Router()
loss_function = nn.NLLLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)

for epoch in range(1, 8):
    total = 0
    for labels, text, offsets in train_dl:
        model.zero_grad()
        loss = loss_function(model(text, offsets), labels)
        loss.backward()
        optimizer.step()
        total += loss.item()
    print("epoch", epoch, "loss", round(total / len(train_dl), 4))

model.eval()
with torch.no_grad():
    labels, text, offsets = collate(tickets[4000:])
    accuracy = (model(text, offsets).argmax(1) == labels).float().mean().item()
print("score", accuracy)
