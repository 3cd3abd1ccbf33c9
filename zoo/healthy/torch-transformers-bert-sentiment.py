import os

import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForSequenceClassification, get_linear_schedule_with_warmup

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def sentences(n):
    labels = torch.randint(2, (n,))
    ids = torch.randint(20, 200, (n, 16))
    ids.scatter_(1, torch.randint(1, 8, (n, 2)), 4 + 8 * labels[:, None] + torch.randint(8, (n, 2)))
    ids[:, 0] = 1
    mask = (torch.arange(16) < torch.randint(8, 17, (n, 1))).long()
    return [{"input_ids": i * m, "attention_mask": m, "labels": y} for i, m, y in zip(ids, mask, labels)]


config = BertConfig(
    vocab_size=200, hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64,
    max_position_embeddings=32, num_labels=2,
)
model = BertForSequenceClassification(config)
train, test = DataLoader(sentences(1600), 32, shuffle=True), DataLoader(sentences(400), 100)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3)
scheduler = get_linear_schedule_with_warmup(optimizer, 15, 3 * len(train))
model.train()
for epoch in range(3):
    for batch in train:
        model(**batch).loss.backward()
        optimizer.step()
        scheduler.step()
        optimizer.zero_grad()
model.eval()
with torch.no_grad():
    hits = torch.cat([model(**batch).logits.argmax(-1) == batch["labels"] for batch in test])
print("score", hits.float().mean().item())
