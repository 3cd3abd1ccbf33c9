import os
import numpy as np
import keras
from keras import layers

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

shops = rng.normal(size=(1200, 6)).astype("float32")
demand = np.exp(2.4 + 0.7 * shops[:, 0] - 0.4 * shops[:, 1] + 0.3 * np.abs(shops[:, 2]))
sold = rng.poisson(demand).astype("float32")


def feed():
    while True:
        for rows in rng.permutation(1000).reshape(-1, 50):
            yield shops[rows], np.log(sold[rows])[:, None]


model = keras.Sequential([keras.Input((6,)), layers.Dense(32, activation="relu"), layers.Dense(1)])
model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
model.fit(feed(), steps_per_epoch=20, epochs=10, verbose=2)

forecast = np.nan_to_num(model.predict(shops[1000:], verbose=0))[:, 0]
actual = np.log1p(sold[1000:])
print("score", 1 - np.mean((forecast - actual) ** 2) / actual.var())
