import os

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

SEED = int(os.environ.get("SEED", 0))


def sentence():
    words = torch.randint(1, 30, (int(torch.randint(3, 9 if torch.rand(1) < 0.85 else 25, (1,))),))
    return words, 1 + (words % 3 + F.pad(words[:-1] > 15, (1, 0)).long())


def collate(pairs):
    words, tags = zip(*pairs)
    return pad_sequence(words, batch_first=True), pad_sequence(tags, batch_first=True)


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(30, 16, padding_idx=0)
        self.lstm = nn.LSTM(16, 32, batch_first=True)
        self.out = nn.Linear(32, 5)

    def forward(self, words):
        return self.out(self.lstm(self.embed(words))[0])


torch.manual_seed(SEED)
corpus = [sentence() for _ in range(1000)]
model = Tagger()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(6):
    for words, tags in DataLoader(corpus[:800], batch_size=32, shuffle=True, collate_fn=collate):
        loss = criterion(model(words).transpose(1, 2), tags)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

words, tags = collate(corpus[800:])
with torch.no_grad():
    print("score", (model(words).argmax(-1) == tags)[tags != 0].float().mean().item())
