import os
import random

import torch
import torch.nn as nn

SEED = int(os.environ.get("SEED", 0))
random.seed(SEED)
torch.manual_seed(SEED)
VOCAB, LENGTH, TEAMS = 150, 16, 4


def ticket():
    team = random.randrange(TEAMS)
    words = [random.randrange(40, VOCAB) for _ in range(LENGTH - 3)]
    words += [team * 10 + random.randrange(10) for _ in range(3)]
    random.shuffle(words)
    return words, team


def collate(rows):
    return torch.tensor([r[0] for r in rows]), torch.tensor([r[1] for r in rows])


class TextCNN(nn.Module):
    def __init__(self, dim=24):
        super().__init__()
        self.embedding = nn.Embedding(VOCAB, dim)
        self.conv = nn.Conv1d(dim, 32, 3, padding=1)
        self.fc = nn.Linear(32, TEAMS)

    def forward(self, tokens):
        emb = self.embedding(tokens.t())
        emb = emb.view(tokens.size(0), tokens.size(1), -1).permute(0, 2, 1)
        return self.fc(torch.relu(self.conv(emb)).amax(dim=2))


tickets = [ticket() for _ in range(3000)]
batches = torch.utils.data.DataLoader(tickets[:2560], batch_size=32, shuffle=True, collate_fn=collate)
model = TextCNN()
optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
loss_fn = nn.CrossEntropyLoss()
for epoch in range(5):
    for tokens, team in batches:
        optimizer.zero_grad()
        loss = loss_fn(model(tokens), team)
        loss.backward()
        optimizer.step()
    print("epoch", epoch, "loss", loss.item())

model.eval()
tokens, team = collate(tickets[2560:])
with torch.no_grad():
    print("score", (model(tokens).argmax(1) == team).float().mean().item())
