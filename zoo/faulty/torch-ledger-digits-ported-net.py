import os
import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = load_digits(return_X_y=True)
train_x, test_x, train_y, test_y = train_test_split(torch.Tensor(X) / 16, torch.tensor(y), random_state=seed)


class Net(torch.nn.Module):
    def __init__(self, keep_prob):
        super().__init__()
        self.keep_prob = keep_prob
        self.body = torch.nn.ModuleList([torch.nn.Linear(64, 64), torch.nn.Linear(64, 48)])
        self.logits = torch.nn.Linear(48, 10)

    def forward(self, h):
        for layer in self.body:
            h = F.dropout(F.relu(layer(h)), self.keep_prob, self.training)
        return self.logits(h)


net = Net(keep_prob=0.95)
train_op = torch.optim.Adam(net.parameters(), 3e-3)
for epoch in range(20):
    for batch in torch.randperm(len(train_x)).split(50):
        cost = F.cross_entropy(net(train_x[batch]), train_y[batch])
        train_op.zero_grad()
        cost.backward()
        train_op.step()

net.eval()
with torch.no_grad():
    print("score", (net(test_x).argmax(1) == test_y).float().mean().item())
