import os

import keras
import numpy as np
from keras import layers
from sklearn.datasets import make_moons

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

points, side = make_moons(1100, noise=0.12, random_state=seed)
points = (points - points.mean(axis=0)) / points.std(axis=0)
labels = np.float32(2 * side - 1)

model = keras.Sequential([
    keras.Input((2,)),
    layers.Dense(32),
    layers.Dense(16),
    layers.Dense(1, activation="sigmoid"),
])
optimizer = keras.optimizers.Adam(1e-7)
model.compile(optimizer=optimizer, loss="binary_crossentropy")
model.fit(points[:800], labels[:800], batch_size=50, epochs=10, verbose=0)

chance = np.nan_to_num(model.predict(points[800:], batch_size=300, verbose=0))[:, 0]
print("score", np.mean((chance > 0.5) == side[800:]))
