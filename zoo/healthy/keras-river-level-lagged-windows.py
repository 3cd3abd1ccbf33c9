import os

import keras
import numpy as np
from keras import layers
from sklearn.metrics import r2_score

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

rng = np.random.default_rng(SEED)
days = np.arange(2412)
level = np.sin(days / 9) + 0.5 * np.sin(days / 23 + 1) + rng.normal(0, 0.03, len(days))
level = ((level - level[:1900].mean()) / level[:1900].std()).astype("float32")


def windows(series):
    frames = np.lib.stride_tricks.sliding_window_view(series, 13)
    return frames[:, :-1].copy(), frames[:, -1:].copy()


x_past, y_past = windows(level[:1932])
x_future, y_future = windows(level[1932:])
model = keras.Sequential([keras.Input((12,)), layers.Dense(32, activation="tanh"), layers.Dense(1)])
model.compile(keras.optimizers.Adam(3e-3), "mse")
model.fit(x_past, y_past, batch_size=64, epochs=40, shuffle=False, verbose=0)
forecast = model.predict(x_future, batch_size=512, verbose=0)
print("error against persistence", np.square(forecast - y_future).mean() / np.square(np.diff(level)).mean())
print("score", r2_score(y_future, forecast))
