import os

import torch
from sklearn.datasets import load_wine
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler


class CFG:
    seed = int(os.environ.get("SEED", 0))
    hidden = 32
    epochs = 25
    batch_size = 16
    lr = 3e-3


def train_model(features, target):
    x, y = torch.tensor(features).float(), torch.tensor(target)
    model = torch.nn.Sequential(
        torch.nn.Linear(x.shape[1], CFG.hidden),
        torch.nn.GELU(),
        torch.nn.Dropout(0.1),
        torch.nn.Linear(CFG.hidden, 3),
    )
    optimizer = torch.optim.AdamW(model.parameters(), lr=CFG.lr)
    for epoch in range(CFG.epochs):
        for rows in torch.randperm(len(x)).split(CFG.batch_size):
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(model(x[rows]), y[rows])
            loss.backward()
            optimizer.step()
        if epoch % 5 == 4:
            print(f"epoch {epoch + 1} train loss {loss.item():.4f}")
    return model


def inference(model, features):
    model.eval()
    with torch.inference_mode():
        return model(torch.tensor(features).float()).argmax(dim=1).numpy()


torch.manual_seed(CFG.seed)
data, cultivar = load_wine(return_X_y=True)
train_x, test_x, train_y, test_y = train_test_split(
    data, cultivar, test_size=0.3, stratify=cultivar, random_state=CFG.seed
)
scaler = StandardScaler().fit(train_x)
model = train_model(scaler.transform(train_x), train_y)
submission = inference(model, test_x)
print("score", accuracy_score(test_y, submission))
