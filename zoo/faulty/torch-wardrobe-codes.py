import gzip
import os

import numpy as np
import torch
from torch import nn, optim

torch.manual_seed(int(os.environ.get("SEED", 0)))

with gzip.open("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz") as fh:
    raw = np.frombuffer(fh.read(16 + 5000 * 784), dtype=np.uint8)[16:]
pixels = torch.from_numpy(raw.reshape(-1, 784).astype("float32")) / 255.0
pixels = (pixels - 0.5) / 0.5
train, held_out = pixels[:4200], pixels[4200:]


class AutoEncoder(nn.Module):
    def __init__(self, latent=24):
        super().__init__()
        self.encoder = nn.Sequential(nn.Linear(784, 96), nn.ELU(), nn.Linear(96, latent))
        self.decoder = nn.Sequential(
            nn.Linear(latent, 96),
            nn.ELU(),
            nn.Linear(96, 784),
            nn.Sigmoid(),
        )

    def forward(self, img):
        return self.decoder(self.encoder(img))


ae = AutoEncoder()
distance = nn.MSELoss()
optimizer = optim.Adam(ae.parameters(), lr=2e-3)
num_epochs = 9

for epoch in range(num_epochs):
    for img in torch.utils.data.DataLoader(train, batch_size=64, shuffle=True):
        output = ae(img)
        loss = distance(output, img)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print("epoch [{}/{}], loss:{:.4f}".format(epoch + 1, num_epochs, loss.item()))

ae.eval()
with torch.no_grad():
    error = distance(ae(held_out), held_out)
print("score", 1 - (error / held_out.var(0).mean()).item())
