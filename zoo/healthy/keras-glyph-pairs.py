import os

import keras
import numpy as np
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)

pixels, digit = load_digits(return_X_y=True)
scans = (pixels * 255 / 16).astype("float32")
x_a, x_b, d_a, d_b = train_test_split(scans, digit, test_size=0.3, stratify=digit, random_state=SEED)


def make_pairs(x, d, n):
    left = rng.integers(0, len(x), n)
    same = rng.random(n) < 0.5
    right = [rng.choice(np.flatnonzero(((d == d[i]) == s) & (np.arange(len(d)) != i))) for i, s in zip(left, same)]
    return {"left": x[left], "right": x[right]}, np.where(same, 1.0, -1.0).astype("float32")[:, None]


train_pairs, train_sign = make_pairs(x_a, d_a, 6400)
test_pairs, test_sign = make_pairs(x_b, d_b, 1280)

tower = keras.Sequential([
    keras.Input((64,)),
    layers.Rescaling(1 / 127.5, offset=-1),
    layers.Dense(96, activation="relu"),
    layers.Dense(24),
])
inputs = {side: keras.Input((64,), name=side) for side in ("left", "right")}
gap = keras.ops.abs(tower(inputs["left"]) - tower(inputs["right"]))
margin = layers.Dense(1, kernel_initializer="zeros")(layers.Dense(24, activation="relu")(gap))
matcher = keras.Model(inputs, margin)

matcher.compile(optimizer=keras.optimizers.Adam(2e-3), loss="hinge")
matcher.fit(train_pairs, train_sign, epochs=10, batch_size=64, verbose=0)

decision = np.sign(matcher.predict(test_pairs, batch_size=256, verbose=0))
print("score", round(float((decision == test_sign).mean()), 4))
