import os

import numpy as np
import torch
import torch.nn as nn
from sklearn.metrics import r2_score

CFG = {"seed": int(os.environ.get("SEED", 0)), "window": 14, "hidden": 32, "lr": 5e-3, "epochs": 10, "batch": 50}
torch.manual_seed(CFG["seed"])
rng = np.random.default_rng(CFG["seed"])

weather = rng.normal(size=(2500, CFG["window"], 2)).astype("float32")
response = 0.75 ** np.arange(CFG["window"])[::-1]
inflow = (weather[..., 0] - 0.5 * np.tanh(weather[..., 1])) @ response + 0.1 * rng.normal(size=2500)
inflow = ((inflow - inflow[:2000].mean()) / inflow[:2000].std()).astype("float32")
x_train, x_test = torch.from_numpy(weather).split([2000, 500])
y_train, y_test = torch.from_numpy(inflow).split([2000, 500])


class Forecaster(nn.Module):
    def __init__(self, n_features, hidden):
        super().__init__()
        self.lstm = nn.LSTM(input_size=n_features, hidden_size=hidden, num_layers=1)
        self.head = nn.Linear(hidden, 1)

    def forward(self, window):
        out, _ = self.lstm(window)
        return self.head(out[:, -1, :]).squeeze(-1)


net = Forecaster(2, CFG["hidden"])
optimizer = torch.optim.Adam(net.parameters(), lr=CFG["lr"])
for epoch in range(CFG["epochs"]):
    losses = []
    for idx in torch.randperm(len(x_train)).split(CFG["batch"]):
        loss = nn.functional.mse_loss(net(x_train[idx]), y_train[idx])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    print(f"epoch {epoch} mse {np.mean(losses):.4f}")

net.eval()
with torch.no_grad():
    print("score", r2_score(y_test.numpy(), net(x_test).numpy()))
