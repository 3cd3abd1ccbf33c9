import os

import keras
import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

x, y = make_friedman1(2000, n_features=6, noise=0.5, random_state=seed)
x = ((x - 0.5) * 12 ** 0.5).astype("float32")
y = ((y - y[:1500].mean()) / y[:1500].std()).astype("float32")[:, None]

surface = keras.Sequential([
    keras.Input((6,)),
    keras.layers.Dense(48, activation="elu"),
    keras.layers.Dense(48, activation="elu"),
    keras.layers.Dense(1),
])
surface.compile(optimizer=keras.optimizers.RMSprop(0.3), loss=keras.losses.MeanSquaredError())

for step in range(900):
    rows = rng.choice(1500, 64, replace=False)
    loss = surface.train_on_batch(x[rows], y[rows])
    if step % 150 == 0:
        print(step, float(loss))

print("score", r2_score(y[1500:], np.nan_to_num(surface.predict_on_batch(x[1500:]))))
