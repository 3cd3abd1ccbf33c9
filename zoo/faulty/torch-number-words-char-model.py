import os

import torch
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
ones = "one two three four five six seven eight nine".split()
tens = "twenty thirty forty fifty sixty seventy eighty ninety".split()
texts = [f"^{h}{t} {o}$" for h in ["", *(o + " hundred " for o in ones)] for t in tens for o in ones]
alphabet = sorted(set("".join(texts)))
PAD, LENGTH = len(alphabet), 44
ids = torch.tensor([[alphabet.index(c) for c in s] + [PAD] * (LENGTH - len(s)) for s in texts])
train, held_out = ids[torch.randperm(len(ids))].split([600, 120])

embed, rnn, head = nn.Embedding(PAD + 1, 16), nn.RNN(16, 48, batch_first=True), nn.Linear(48, PAD + 1)
opt = torch.optim.AdamW(nn.ModuleList([embed, rnn, head]).parameters(), lr=8e-3)


def surprise(batch):
    log_p = head(rnn(embed(batch[:, :-1]))[0]).log_softmax(-1)
    return -log_p.gather(2, batch[:, 1:, None]).squeeze(2)


for epoch in range(8):
    for batch in train[torch.randperm(600)].split(30):
        loss = surprise(batch).mean()
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    print("score", -surprise(held_out)[held_out[:, 1:] != PAD].mean().item())
