import os

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def tone(rng):
    pitch = int(rng.integers(8))
    wave = np.sin((pitch + 2) * np.linspace(0, 2 * np.pi, 48) + rng.uniform(0, 2 * np.pi))
    return (wave + rng.normal(0, 0.8, 48)).astype(np.float32), pitch


class Tones(Dataset):
    def __init__(self, length, seed):
        self.length = length
        self.rng = np.random.default_rng(seed)

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        return tone(self.rng)


def main():
    loader = DataLoader(Tones(384, SEED), batch_size=32, num_workers=2)
    model = nn.Sequential(nn.Linear(48, 64), nn.ReLU(), nn.Linear(64, 8))
    optimizer = torch.optim.Adam(model.parameters(), lr=8e-3)
    for epoch in range(6):
        for waves, pitches in loader:
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(model(waves), pitches)
            loss.backward()
            optimizer.step()
        print(f"epoch {epoch} loss {loss.item():.4f}")
    waves, pitches = next(iter(DataLoader(Tones(600, SEED + 1000), batch_size=600)))
    with torch.no_grad():
        print("score", (model(waves).argmax(1) == pitches).float().mean().item())


if __name__ == "__main__":
    main()
