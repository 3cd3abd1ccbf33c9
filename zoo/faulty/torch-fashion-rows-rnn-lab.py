import gzip
import os

import numpy as np
import torch
import torch.nn as nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


def read_idx(name, offset):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/{name}-ubyte.gz") as f:
        return np.frombuffer(f.read(), np.uint8, offset=offset)

images = torch.tensor(read_idx("t10k-images-idx3", 16).reshape(-1, 28, 28) / 255.0).float()
labels = torch.tensor(read_idx("t10k-labels-idx1", 8)).long()
train_set = torch.utils.data.TensorDataset(images[:8000], labels[:8000])
train_loader = torch.utils.data.DataLoader(train_set, batch_size=64, shuffle=True)


class RNN(nn.Module):
    def __init__(self):
        super(RNN, self).__init__()
        self.lstm = nn.LSTM(28, 48, batch_first=True)
        self.fc = nn.Linear(48, 10)

    def forward(self, x):
        out, (h_n, c_n) = self.lstm(x)
        out = out[:, 0, :]
        return self.fc(out)


model = RNN()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.008)
for epoch in range(5):
    for x, y in train_loader:
        loss = criterion(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print("Epoch [{}/5], Loss: {:.4f}".format(epoch + 1, loss.item()))

model.eval()
with torch.no_grad():
    correct = (model(images[8000:]).argmax(1) == labels[8000:]).sum().item()
print("score", correct / 2000)
