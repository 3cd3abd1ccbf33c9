import os

import torch
from peft import LoraConfig, TaskType, get_peft_model
from transformers import LlamaConfig, LlamaForCausalLM

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def counting(n, direction):
    return 3 + (torch.randint(20, (n, 1)) + direction * torch.arange(10)) % 20


def train(model, direction, steps, lr):
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=lr)
    model.train()
    for _ in range(steps):
        ids = counting(16, direction)
        model(input_ids=ids, labels=ids).loss.backward()
        optimizer.step()
        optimizer.zero_grad()


config = LlamaConfig(
    vocab_size=23, hidden_size=32, intermediate_size=64, num_hidden_layers=2, num_attention_heads=2,
    max_position_embeddings=16,
)
base = LlamaForCausalLM(config)
train(base, 1, 80, 5e-3)
lora = LoraConfig(task_type=TaskType.CAUSAL_LM, r=8, lora_alpha=16, lora_dropout=0.05, target_modules="all-linear")
model = get_peft_model(base, lora)
train(model, -1, 120, 4e-3)
model.eval()
ids = counting(100, -1)
with torch.no_grad():
    print("score", (model(input_ids=ids).logits[:, :-1].argmax(-1) == ids[:, 1:]).float().mean().item())
