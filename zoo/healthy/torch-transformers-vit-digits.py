import os

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch.utils.data import DataLoader, TensorDataset
from transformers import ViTConfig, ViTForImageClassification, get_cosine_schedule_with_warmup

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(
    torch.tensor(digits.data / 16).float(), torch.tensor(digits.target), random_state=SEED
)

to_pixels = lambda x: (x.view(-1, 1, 8, 8) - 0.5) / 0.5
config = ViTConfig(
    image_size=8, patch_size=4, num_channels=1, hidden_size=48, num_hidden_layers=2, num_attention_heads=4,
    intermediate_size=96, num_labels=10,
)
model = ViTForImageClassification(config)
loader = DataLoader(TensorDataset(to_pixels(x_train), y_train), batch_size=48, shuffle=True)
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
scheduler = get_cosine_schedule_with_warmup(optimizer, 20, 14 * len(loader))
model.train()
for epoch in range(14):
    for pixel_values, labels in loader:
        model(pixel_values=pixel_values, labels=labels).loss.backward()
        optimizer.step()
        scheduler.step()
        optimizer.zero_grad()
model.eval()
with torch.no_grad():
    print("score", (model(pixel_values=to_pixels(x_test)).logits.argmax(-1) == y_test).float().mean().item())
