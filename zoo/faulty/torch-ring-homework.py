import os

import torch
from sklearn.datasets import make_circles
from sklearn.model_selection import train_test_split
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X, y = make_circles(1200, noise=0.08, factor=0.55, random_state=seed)
X = torch.from_numpy(X).type(torch.float)
y = torch.from_numpy(y).type(torch.float)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)


class CircleModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer_1 = nn.Linear(in_features=2, out_features=16)
        self.layer_2 = nn.Linear(in_features=16, out_features=16)
        self.layer_3 = nn.Linear(in_features=16, out_features=1)
        self.relu = nn.ReLU()

    def forward(self, x):
        x = self.layer_1(x)
        x = self.layer_2(x)
        return self.layer_3(x)


model_0 = CircleModel()
loss_fn = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(params=model_0.parameters(), lr=0.01)

for epoch in range(250):
    model_0.train()
    y_logits = model_0(X_train).squeeze()
    loss = loss_fn(y_logits, y_train)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

    if epoch % 50 == 49:
        model_0.eval()
        with torch.inference_mode():
            test_pred = torch.round(torch.sigmoid(model_0(X_test).squeeze()))
        test_acc = torch.eq(y_test, test_pred).sum().item() / len(y_test)
        print(f"Epoch: {epoch} | Loss: {loss:.5f} | Test acc: {test_acc:.2f}")

print("score", test_acc)
