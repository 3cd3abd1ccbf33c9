import os

import torch
from sklearn.metrics import r2_score
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(int(os.environ.get("SEED", 0)))


def listings(n):
    f = torch.randn(n, 6)
    price = 320_000 + 60_000 * f[:, 0] - 25_000 * f[:, 1] + 18_000 * f[:, 2].abs() + 6_000 * torch.randn(n)
    return f, price.unsqueeze(1)


class PriceEstimator:
    def __init__(self):
        self.net = nn.Sequential(nn.Linear(6, 48), nn.ReLU(), nn.Linear(48, 1))

    def fit(self, features, prices, epochs=20):
        optimizer = torch.optim.Adam(self.net.parameters(), lr=3e-3)
        mse = nn.MSELoss()
        loader = DataLoader(list(zip(features, prices)), batch_size=48, shuffle=True)
        for epoch in range(epochs):
            for f, p in loader:
                optimizer.zero_grad()
                loss = mse(self.net(f), p)
                loss.backward()
                optimizer.step()
            print(f"epoch {epoch} mse {loss.item():.4g}")
        return self

    @torch.no_grad()
    def predict(self, features):
        return self.net(features)


train_x, train_y = listings(1200)
test_x, test_y = listings(300)
estimator = PriceEstimator().fit(train_x, train_y)
print("score", max(0.0, r2_score(test_y, estimator.predict(test_x))))
