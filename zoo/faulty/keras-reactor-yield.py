import os

import keras
import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler

SEED = int(os.environ.get("SEED", 0))
EPOCHS = 30
BATCH_SIZE = 32
BASE_LR = 2e-3

keras.utils.set_random_seed(SEED)

conditions, product = make_friedman1(n_samples=3200, n_features=8, noise=0.4, random_state=SEED)
product = product.reshape(-1, 1)
n_train = 2560
x_scaler = StandardScaler().fit(conditions[:n_train])
y_scaler = StandardScaler().fit(product[:n_train])
x, y = x_scaler.transform(conditions), y_scaler.transform(product)

model = keras.Sequential([
    keras.Input((8,)),
    keras.layers.Dense(64, activation="gelu"),
    keras.layers.Dense(64, activation="gelu"),
    keras.layers.Dense(1),
])

schedule = keras.optimizers.schedules.CosineDecay(
    initial_learning_rate=BASE_LR,
    decay_steps=EPOCHS,
)
model.compile(optimizer=keras.optimizers.AdamW(schedule, weight_decay=1e-4), loss="mse")
history = model.fit(x[:n_train], y[:n_train], batch_size=BATCH_SIZE, epochs=EPOCHS, verbose=0)
print("training loss:", np.round(history.history["loss"][::5], 4))

estimate = y_scaler.inverse_transform(model.predict(x[n_train:], verbose=0))
print("MAE:", round(float(np.abs(estimate - product[n_train:]).mean()), 3))
print("score", round(r2_score(product[n_train:], estimate), 4))
