import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from skorch import NeuralNetClassifier
from skorch.callbacks import EarlyStopping, EpochScoring
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


class Classifier(nn.Module):
    def __init__(self, units=32):
        super().__init__()
        self.dense, self.dropout, self.output = nn.Linear(30, units), nn.Dropout(0.3), nn.Linear(units, 2)

    def forward(self, X):
        return F.softmax(self.output(self.dropout(F.relu(self.dense(X)))), dim=-1)


X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X.astype(np.float32), y, stratify=y, random_state=SEED)
net = NeuralNetClassifier(
    Classifier,
    max_epochs=30,
    lr=0.1,
    batch_size=32,
    iterator_train__shuffle=True,
    callbacks=[EpochScoring("roc_auc", lower_is_better=False), EarlyStopping(patience=6, load_best=True)],
    verbose=0,
)
pipeline = make_pipeline(StandardScaler(), net).fit(X_train, y_train)
print("score", accuracy_score(y_test, pipeline.predict(X_test)))
