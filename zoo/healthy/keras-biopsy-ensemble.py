import os

import keras
import numpy as np
from keras import layers
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold

SEED = int(os.environ.get("SEED", 0))
STEPS, BATCH, DRAWS = 90, 48, 15
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)

X, y = load_breast_cancer(return_X_y=True)
X = X.astype("float32")
onehot = np.eye(2, dtype="float32")[y]


def build(reference):
    norm = layers.Normalization()
    norm.adapt(reference)
    inputs = keras.Input((X.shape[1],))
    h = layers.Dense(48, activation="relu")(norm(inputs))
    h = layers.Dropout(0.5)(h)
    model = keras.Model(inputs, layers.Dense(2, activation="log_softmax")(h))
    model.compile(keras.optimizers.Adam(5e-3), keras.losses.CategoricalCrossentropy(from_logits=True))
    return model


def mixup(rows):
    a, b = rng.choice(rows, BATCH), rng.choice(rows, BATCH)
    lam = rng.beta(0.4, 0.4, (BATCH, 1)).astype("float32")
    return lam * X[a] + (1 - lam) * X[b], lam * onehot[a] + (1 - lam) * onehot[b]


oof, spread = np.zeros(len(y)), np.zeros(len(y))
for fold, (fit_rows, held_rows) in enumerate(StratifiedKFold(3, shuffle=True, random_state=SEED).split(X, y)):
    model = build(X[fit_rows])
    for _ in range(STEPS):
        model.train_on_batch(*mixup(fit_rows))
    # Monte Carlo dropout
    draws = np.exp([keras.ops.convert_to_numpy(model(X[held_rows], training=True)) for _ in range(DRAWS)])[..., 1]
    oof[held_rows], spread[held_rows] = draws.mean(0), draws.std(0)
    print("fold", fold, "mean uncertainty", round(float(spread[held_rows].mean()), 4))

print("score", round(float(((oof > 0.5) == y).mean()), 4))
