import os
import numpy as np
import keras
from keras import layers
from sklearn.metrics import r2_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

weather = rng.normal(size=(1500, 5)).astype("float32")
usage = np.sin(weather[:, 0]) + 0.5 * weather[:, 1] * weather[:, 2] + 0.4 * weather[:, 3]
readings = usage[:1200] + rng.normal(0, 0.1, 1200)
readings[rng.choice(1200, 10, replace=False)] += rng.uniform(80, 250, 10)

model = keras.Sequential([
    keras.Input((5,)),
    layers.Dense(48, activation="relu"),
    layers.Dense(48, activation="relu"),
    layers.Dense(1),
])
model.compile(optimizer=keras.optimizers.Adam(3e-3), loss=keras.losses.MeanSquaredError())
model.fit(weather[:1200], readings, epochs=20, batch_size=48, verbose=0)

print("score", r2_score(usage[1200:], model.predict(weather[1200:], verbose=0)))
