import os

import keras
import numpy as np
from sklearn.metrics import r2_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)
WINDOW = 60


def gauges(count):
    days = np.arange(WINDOW + 1)
    period, phase = rng.uniform(12, 30, (count, 1)), rng.uniform(0, 2 * np.pi, (count, 1))
    level = 1.4 * np.sin(2 * np.pi * days / period + phase) + rng.normal(0, 0.1, (count, WINDOW + 1))
    return level[:, :-1, None].astype("float32"), level[:, -1:].astype("float32")


x_train, y_train = gauges(960)
x_test, y_test = gauges(256)

memory = keras.initializers.Orthogonal(gain=3.0)
model = keras.Sequential([
    keras.Input((WINDOW, 1)),
    keras.layers.SimpleRNN(48, recurrent_initializer=memory),
    keras.layers.Dense(1),
])
model.compile(optimizer=keras.optimizers.SGD(0.02), loss="mse")
model.fit(x_train, y_train, batch_size=32, epochs=8, verbose=0)

forecast = np.nan_to_num(model.predict(x_test, batch_size=256, verbose=0))
print("score", r2_score(y_test, forecast))
