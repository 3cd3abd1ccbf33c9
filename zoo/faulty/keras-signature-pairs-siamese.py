import os

import keras
import numpy as np
from keras import layers, ops
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)
X, y = load_digits(return_X_y=True)
X = (X / 16).astype("float32")


def make_pairs(pool, n):
    left, same = rng.choice(pool, n), rng.integers(0, 2, n)
    right = [rng.choice(pool[(y[pool] == y[i]) == bool(s)]) for i, s in zip(left, same)]
    return [X[left], X[right]], same.astype("float32")[:, None]


class Distance(layers.Layer):
    def call(self, a, b):
        squared = ops.sum(ops.square(a - b), axis=1, keepdims=True)
        return ops.sqrt(squared)


def contrastive(same, d):
    return ops.mean(same * ops.square(d) + (1 - same) * ops.square(ops.relu(1 - d)), axis=-1)


order = rng.permutation(len(X))
train_x, train_y = make_pairs(order[:1400], 4096)
test_x, test_y = make_pairs(order[1400:], 640)

tower = keras.Sequential([keras.Input((64,)), layers.Dense(64, activation="relu"), layers.Dense(16)])
a, b = keras.Input((64,)), keras.Input((64,))
model = keras.Model([a, b], Distance()(tower(a), tower(b)))
model.compile(keras.optimizers.Adam(2e-3), contrastive)
history = model.fit(train_x, train_y, batch_size=64, epochs=8, verbose=0)
print("loss", np.round(history.history["loss"], 3))
print("score", roc_auc_score(test_y[:, 0], -np.nan_to_num(model.predict(test_x, verbose=0)[:, 0])))
