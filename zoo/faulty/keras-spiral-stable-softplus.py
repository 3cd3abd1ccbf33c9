import os

import keras
import numpy as np
from keras import layers, ops

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

arm = rng.integers(0, 3, 2400)
radius = rng.uniform(0.2, 2.2, 2400)
angle = 1.8 * radius + arm * 2 * np.pi / 3 + rng.normal(0, 0.2, 2400)
points = np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1).astype("float32")


@ops.custom_gradient
def log1pexp(x):
    def grad(*args, upstream=None):
        if upstream is None:
            (upstream,) = args
        return upstream * (1 / (1 + ops.exp(x)))

    return ops.maximum(x, 0.0) + ops.log1p(ops.exp(-ops.abs(x))), grad


class StableSoftplus(layers.Layer):
    def call(self, x):
        return log1pexp(x)


model = keras.Sequential([
    keras.Input((2,)),
    layers.Dense(48, activation="tanh"),
    layers.Dense(48),
    StableSoftplus(),
    layers.Dense(3, activation="softmax"),
])
model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(points[:2000], arm[:2000], batch_size=50, epochs=18, verbose=0)
loss, acc = model.evaluate(points[2000:], arm[2000:], verbose=0)
print("score", acc)
