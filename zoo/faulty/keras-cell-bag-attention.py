import os

import keras
import numpy as np
from keras import layers, ops

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

# each slide is a bag of 12 cells; the grade follows the one stained cell
cells = rng.normal(size=(3000, 12, 6)).astype("float32")
stained = rng.integers(0, 12, 3000)
cells[np.arange(3000), stained, 0] += 5.0
cells[..., 0] = (cells[..., 0] - 0.4) / 1.7
grade = (cells[np.arange(3000), stained, 1:4] @ np.array([0.7, -0.5, 0.5])).astype("float32")[:, None]


class AttentionPool(layers.Layer):
    def __init__(self):
        super().__init__()
        self.scorer = layers.Dense(1, use_bias=False)

    def build(self, shape):
        self.scorer.build(shape)

    def call(self, h):
        weights = ops.softmax(self.scorer(h), axis=0)
        return ops.sum(weights * h, axis=1)


inputs = keras.Input((12, 6))
h = layers.Dense(32, activation="relu")(inputs)
h = AttentionPool()(h)
h = layers.Dense(32, activation="relu")(h)
model = keras.Model(inputs, layers.Dense(1)(h))
model.compile(optimizer=keras.optimizers.Adam(4e-3), loss="mse")
model.fit(cells[:2560], grade[:2560], batch_size=64, epochs=12, verbose=0)

pred = model.predict(cells[2560:], batch_size=440, verbose=0)
print("score", 1 - np.mean((pred - grade[2560:]) ** 2) / grade[2560:].var())
