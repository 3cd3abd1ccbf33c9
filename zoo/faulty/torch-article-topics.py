import os

import numpy as np
import torch
import torch.nn as nn
from sklearn.datasets import make_multilabel_classification
from sklearn.metrics import f1_score

config = {
    "seed": int(os.environ.get("SEED", 0)),
    "terms": 80,
    "topics": 6,
    "hidden": 64,
    "step_size": 2e-5,
    "epochs": 15,
    "batch_size": 64,
}
torch.manual_seed(config["seed"])

counts, topics = make_multilabel_classification(
    3200, config["terms"], n_classes=config["topics"], length=160, allow_unlabeled=False, random_state=config["seed"]
)
counts = np.log1p(counts)
counts = (counts - counts[:2600].mean(0)) / counts[:2600].std(0)
x = torch.tensor(counts, dtype=torch.float)
y = torch.tensor(topics, dtype=torch.float)
batches = torch.utils.data.DataLoader(
    torch.utils.data.TensorDataset(x[:2600], y[:2600]), batch_size=config["batch_size"], shuffle=True
)

model = nn.Sequential(
    nn.Linear(config["terms"], config["hidden"]),
    nn.ReLU(),
    nn.Dropout(0.2),
    nn.Linear(config["hidden"], config["topics"]),
)
optimizer = torch.optim.SGD(model.parameters(), lr=config["step_size"], momentum=0.9)
criterion = nn.BCEWithLogitsLoss()

model.train()
for epoch in range(config["epochs"]):
    epoch_loss = 0
    for doc, wanted in batches:
        optimizer.zero_grad()
        loss = criterion(model(doc), wanted)
        loss.backward()
        optimizer.step()
        epoch_loss += loss.item() * len(doc)
    print(f"{epoch + 1}/{config['epochs']} - loss: {epoch_loss / 2600:.4f}")

model.eval()
with torch.no_grad():
    assigned = (torch.sigmoid(model(x[2600:])) > 0.5).int().numpy()
print("score", f1_score(topics[2600:], assigned, average="micro"))
