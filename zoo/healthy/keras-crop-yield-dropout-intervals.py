import os

import keras
import numpy as np
from keras import layers
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

x, y = make_friedman1(1600, n_features=5, noise=0.5, random_state=SEED)
x, kilos = ((x - 0.5) * 12**0.5).astype("float32"), (4000 + 150 * y).astype("float32")[:, None]
x_train, x_test, y_train, y_test = train_test_split(x, kilos, random_state=SEED)

inputs = keras.Input((5,))
h = layers.Dense(96, activation="relu")(inputs)
h = layers.Dense(96, activation="relu")(h)
h = layers.Dropout(0.1)(h)
outputs = layers.Rescaling(float(y_train.std()), offset=float(y_train.mean()))(layers.Dense(1)(h))
model = keras.Model(inputs, outputs)
model.compile(optimizer=keras.optimizers.Adam(4e-3), loss="mse")
model.fit(x_train, y_train, batch_size=60, epochs=15, verbose=0)

draws = np.stack([keras.ops.convert_to_numpy(model(x_test, training=True)) for _ in range(20)])
print("mean interval width", 4 * draws.std(0).mean())
print("score", r2_score(y_test, draws.mean(0)))
