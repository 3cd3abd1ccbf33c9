import os

import keras
import numpy as np
from keras import layers, ops

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

route = rng.normal(size=(2400, 6)).astype("float32")
spread = 0.15 + 0.2 / (1 + np.exp(-2 * route[:, 3]))
delay = 0.7 * route[:, 0] + np.tanh(route[:, 1]) + 0.3 * route[:, 2] + spread * rng.normal(size=2400)
delay = delay.astype("float32")[:, None]


def gaussian_nll(y_true, y_pred):
    mean = y_pred[:, :1]
    variance = y_pred[:, 1:] + 1e-3
    log_term = ops.log(variance)
    return 0.5 * ops.mean(log_term + ops.square(y_true - mean) / variance, axis=-1)


model = keras.Sequential([
    keras.Input((6,)),
    layers.Dense(32, activation="relu"),
    layers.Dense(32, activation="relu"),
    layers.Dense(2),
])
model.compile(optimizer=keras.optimizers.Adam(3e-3), loss=gaussian_nll)
history = model.fit(route[:2000], delay[:2000], batch_size=80, epochs=12, verbose=0)
print("nll", np.round(history.history["loss"], 3))

mean = model.predict(route[2000:], verbose=0)[:, :1]
within_tolerance = np.abs(mean - delay[2000:]) < 0.5
print("score", within_tolerance.mean())
