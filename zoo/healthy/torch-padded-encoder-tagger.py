import os

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(int(os.environ.get("SEED", 0)))


def sentences(n):
    tokens = 100 + 10 * torch.randint(12, (n, 10))
    tags = (tokens // 10 + (tokens[:, :1] >= 160)) % 3
    padding = torch.arange(10) >= torch.randint(3, 11, (n, 1))
    return tokens.masked_fill(padding, 0), tags.masked_fill(padding, -100)


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.word = nn.Embedding(220, 24, padding_idx=0)
        self.place = nn.Embedding(10, 24)
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(24, 2, 48, 0.05, batch_first=True), 1)
        self.head = nn.Linear(24, 3)

    def forward(self, tokens):
        h = self.word(tokens) + self.place(torch.arange(tokens.shape[1]))
        return self.head(self.encoder(h, src_key_padding_mask=tokens == 0))


model = Tagger()
loader = DataLoader(TensorDataset(*sentences(1280)), batch_size=32, shuffle=True)
val_tokens, val_tags = sentences(200)
opt = torch.optim.AdamW(model.parameters(), lr=8e-3)
for epoch in range(5):
    model.train()
    for tokens, tags in loader:
        loss = F.cross_entropy(model(tokens).transpose(1, 2), tags)
        opt.zero_grad()
        loss.backward()
        opt.step()
    model.eval()
    with torch.inference_mode():
        accuracy = (model(val_tokens).argmax(-1) == val_tags)[val_tags >= 0].float().mean().item()
print(f"score {accuracy:.4f}")
