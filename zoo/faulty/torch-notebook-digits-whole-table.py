import os
import torch
import torch.nn as nn
from sklearn.datasets import load_digits
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X / 16, y, test_size=0.25, random_state=seed)
X_train, X_test, y_train = torch.FloatTensor(X_train), torch.FloatTensor(X_test), torch.LongTensor(y_train)

model = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 10))
loss_function = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.003)

n_epochs = 15
losses = []
for epoch in range(n_epochs):
    loss = loss_function(model(X_train), y_train)
    losses.append(loss.item())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

print("first and last loss", losses[0], losses[-1])
with torch.no_grad():
    print("score", accuracy_score(y_test, model(X_test).argmax(1)))
