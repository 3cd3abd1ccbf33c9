import os
import numpy as np
import keras
from keras.layers import Dense
from sklearn.metrics import r2_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)


def draw(n):
    hours = rng.normal(size=(n, 4)).astype("float32")
    rate = np.exp(1.1 + 0.9 * np.tanh(hours[:, :1]) - 0.3 * hours[:, 1:2])
    return hours, rng.poisson(rate).astype("float32"), rate


def stream():
    while True:
        yield draw(64)[:2]


model = keras.Sequential([keras.Input((4,)), Dense(24, activation="relu"), Dense(1, activation="softplus")])
model.compile(optimizer=keras.optimizers.Adam(0.01), loss="poisson")
hours, _, rate = draw(500)
model.fit(stream(), steps_per_epoch=40, epochs=10, verbose=0)
print("score", r2_score(rate, model.predict(hours, verbose=0)))
