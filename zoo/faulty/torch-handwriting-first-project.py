import os
import torch
import torch.nn as nn
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(int(os.environ.get("SEED", 0)))
X, y = load_digits(return_X_y=True)
trainset, testset = random_split(TensorDataset(torch.tensor(X / 16).float(), torch.tensor(y)), [1397, 400])


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1 = nn.Linear(64, 64)
        self.drop = nn.Dropout(0.4)
        self.fc2 = nn.Linear(64, 10)

    def forward(self, x):
        x = self.drop(F.relu(self.fc1(x)))
        return F.softmax(self.fc2(x), dim=1)


net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.05, momentum=0.9)
for epoch in range(15):
    for images, labels in DataLoader(trainset, batch_size=32, shuffle=True):
        outputs = net(images)
        loss = criterion(outputs, labels)
        loss.backward()
        optimizer.step()

correct = 0
with torch.no_grad():
    for images, labels in DataLoader(testset, batch_size=100):
        correct += (net(images).argmax(1) == labels).sum().item()
print("score", correct / len(testset))
