import os

import torch
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
train, test = train_test_split(load_breast_cancer().data, random_state=SEED)
scaler = StandardScaler()
train = torch.tensor(scaler.fit_transform(train), dtype=torch.float32)
test = torch.tensor(scaler.transform(test), dtype=torch.float32)

encoder = nn.Sequential(nn.Linear(30, 48), nn.LeakyReLU(), nn.Linear(48, 8))
decoder = nn.Sequential(nn.Linear(8, 48), nn.LeakyReLU(), nn.Linear(48, 30), nn.Sigmoid())
autoencoder = nn.Sequential(encoder, decoder)
distance = nn.MSELoss()
optimizer = torch.optim.Adam(autoencoder.parameters(), lr=4e-3)

for epoch in range(30):
    for batch in DataLoader(train, batch_size=32, shuffle=True):
        loss = distance(autoencoder(batch), batch)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

autoencoder.eval()
with torch.no_grad():
    print("score", 1 - distance(autoencoder(test), test).item() / test.var().item())
