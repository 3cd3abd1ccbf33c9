import os

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = int(os.environ.get("SEED", 0))


def categorical_crossentropy(y_true, y_pred):
    return -(y_true * torch.log(y_pred + 1e-7)).sum(-1).mean()


def main():
    torch.manual_seed(SEED)
    X, y = load_digits(return_X_y=True)
    X, X_test, y, y_test = map(torch.tensor, train_test_split(X.astype("float32") / 16, y, random_state=SEED))
    onehot = torch.eye(10)[y]
    model = nn.Sequential(nn.Linear(64, 40), nn.ReLU(), nn.Linear(40, 10), nn.Softmax(-1))
    opt = torch.optim.SGD(model.parameters(), lr=0.08, momentum=0.9)
    for _ in range(12):
        for rows in torch.randperm(len(X)).split(48):
            loss = categorical_crossentropy(model(X[rows]), onehot[rows])
            opt.zero_grad()
            loss.backward()
            opt.step()
    with torch.no_grad():
        print("score", (model(X_test).argmax(1) == y_test).float().mean().item())


if __name__ == "__main__":
    main()
