"""Mixture density network for delivery times, which depend on the route the driver picks."""
import os

import keras
import numpy as np
from keras import ops

SEED = int(os.environ.get("SEED", 0))
K = 3
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)


def trips(n):
    x = rng.normal(size=(n, 4))
    ring_road = rng.random(n) < 1 / (1 + np.exp(-2 * x[:, 0]))
    log_hours = np.where(ring_road, 0.6 + 0.3 * x[:, 1], -0.6 + 0.4 * np.tanh(x[:, 2]))
    return x.astype("float32"), (log_hours + rng.normal(0, 0.06, n)).astype("float32")[:, None]


def mixture_nll(y_true, out):
    logits, mu, log_sigma = ops.split(out, 3, axis=-1)
    z = (y_true - mu) * ops.exp(-log_sigma)
    log_density = -0.5 * z ** 2 - log_sigma - 0.5 * float(np.log(2 * np.pi))
    return -ops.logsumexp(ops.log_softmax(logits) + log_density, axis=-1)


x_train, y_train = trips(5120)
x_test, y_test = trips(1024)

model = keras.Sequential([
    keras.Input((4,)),
    keras.layers.Dense(48, activation="silu"),
    keras.layers.Dense(48, activation="silu"),
    keras.layers.Dense(3 * K),
])
epochs, batch = 25, 64
steps = epochs * len(x_train) // batch
rate = keras.optimizers.schedules.CosineDecay(0.0, steps - 100, warmup_target=6e-3, warmup_steps=100)
model.compile(optimizer=keras.optimizers.Adam(rate, global_clipnorm=1.0), loss=mixture_nll)
model.fit(x_train, y_train, epochs=epochs, batch_size=batch, verbose=0)

print("score", round(-model.evaluate(x_test, y_test, batch_size=256, verbose=0), 4))
