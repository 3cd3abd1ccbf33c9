import os
import numpy as np
import keras
from keras import layers, ops

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

trips = rng.normal(size=(1500, 3)).astype("float32")
delay = (trips[:, 0] + np.abs(trips[:, 1]) + 0.3 * np.exp(0.4 * trips[:, 2]) * rng.normal(size=1500))[:, None]
LEVELS = np.array([0.1, 0.5, 0.9], dtype="float32")


def pinball(y_true, y_pred):
    q = ops.convert_to_tensor(LEVELS)
    error = y_true - y_pred
    return ops.mean(ops.maximum(q * error, (q - 1) * error), axis=-1)


model = keras.Sequential([keras.Input((3,)), layers.Dense(32, activation="relu"), layers.Dense(3)])
model.compile(optimizer=keras.optimizers.Adam(0.01), loss=pinball)
model.fit(trips[:1200], delay[:1200], batch_size=60, epochs=10, verbose=0)

bands = model.predict(trips[1200:], verbose=0)
constant = np.tile(np.quantile(delay[:1200], LEVELS), (300, 1))
model_loss, constant_loss = (float(ops.mean(pinball(ops.array(delay[1200:]), ops.array(p)))) for p in (bands, constant))
print("score", 1 - model_loss / constant_loss)
