import os

import torch
from transformers import GPT2Config, GPT2LMHeadModel

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def texts(n):
    start, stride = torch.randint(30, (n, 1)), torch.randint(1, 3, (n, 1))
    return (start + stride * torch.arange(12)) % 15 + 15 * (stride - 1) + 1


config = GPT2Config(vocab_size=32, n_positions=16, n_embd=32, n_layer=2, n_head=2, bos_token_id=0, eos_token_id=0)
model = GPT2LMHeadModel(config)
optimizer = torch.optim.AdamW(model.parameters(), lr=4e-3)
model.train()
for step in range(150):
    ids = texts(24)
    loss = model(input_ids=ids, labels=ids).loss
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()

model.eval()
ids = texts(64)
prompt = ids[:, :4]
written = model.generate(prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=8, pad_token_id=0)
print("score", (written[:, 4:] == ids[:, 4:]).float().mean().item())
