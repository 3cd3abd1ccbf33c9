import os

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
digits = load_digits()
split = train_test_split(digits.images[:, None].astype("float32") / 16, digits.target, random_state=seed)
train_images, test_images, train_labels, test_labels = [torch.as_tensor(part) for part in split]

cnn = nn.Sequential(
    nn.Conv2d(1, 12, 3, bias=False),
    nn.BatchNorm2d(12),
    nn.ReLU(),
    nn.Flatten(),
    nn.Linear(432, 32, bias=False),
    nn.BatchNorm1d(32),
    nn.ReLU(),
    nn.Linear(32, 10),
)
optimizer = torch.optim.Adam(cnn.parameters(), lr=3e-3)
criterion = nn.CrossEntropyLoss()
for epoch in range(6):
    for batch in torch.randperm(len(train_images)).chunk(28):
        optimizer.zero_grad()
        criterion(cnn(train_images[batch]), train_labels[batch]).backward()
        optimizer.step()


@torch.no_grad()
def report(network):
    correct = 0
    for digit in range(10):
        hits = network(test_images[test_labels == digit]).argmax(1) == digit
        print(f"digit {digit}: {hits.sum().item()} of {len(hits)}")
        correct += hits.sum().item()
    return correct / len(test_labels)


print("score", report(cnn))
