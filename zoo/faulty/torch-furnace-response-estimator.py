import os
import torch
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.datasets import make_friedman1
from sklearn.preprocessing import scale
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)


class NetRegressor(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        X, y = torch.as_tensor(X).float(), torch.as_tensor(y).float().reshape(-1, 1)
        self.net_ = nn.Sequential(nn.Linear(X.shape[1], 48), nn.ReLU(), nn.Linear(48, 1))
        solver = torch.optim.Adadelta(self.net_.parameters(), lr=0.001)
        for _ in range(40):
            for part in torch.randperm(len(X)).split(50):
                solver.zero_grad()
                nn.functional.smooth_l1_loss(self.net_(X[part]), y[part]).backward()
                solver.step()
        return self

    @torch.no_grad()
    def predict(self, X):
        return self.net_(torch.as_tensor(X).float()).numpy().ravel()


X, y = make_friedman1(1300, n_features=6, noise=0.3, random_state=seed)
X, y = scale(X), scale(y)
print("score", NetRegressor().fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]))
