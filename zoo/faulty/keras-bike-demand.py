import os

import keras
import numpy as np
from keras import layers
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

RANDOM_STATE = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(RANDOM_STATE)
rng = np.random.default_rng(RANDOM_STATE)

# %% data
n = 4000
hour = rng.integers(0, 24, n)
temp = rng.normal(16, 8, n)
wind = rng.gamma(3, 4, n)
workday = (rng.random(n) < 0.7).astype(float)
rain = rng.exponential(1.0, n) * (rng.random(n) < 0.3)
rush = np.exp(-((hour - 8) / 2.5) ** 2) + np.exp(-((hour - 18) / 2.5) ** 2)
rentals = np.exp(4 + 1.2 * rush * workday + 0.04 * temp - 0.02 * wind - 0.3 * rain + rng.normal(0, 0.1, n))

station_hours = np.flatnonzero(rng.random(n) < 0.99)
wind_log = dict(zip(station_hours.tolist(), wind[station_hours]))

# %% features
wind_speed = np.array([wind_log.get(i) for i in range(n)], dtype=float)
angle = 2 * np.pi * hour / 24
X = np.column_stack([np.sin(angle), np.cos(angle), temp, wind_speed, workday, rain])
y = np.log1p(rentals)
X_train, X_valid, y_train, y_valid = train_test_split(X, y, test_size=0.2, random_state=RANDOM_STATE)
sc = StandardScaler()
X_train = sc.fit_transform(X_train)
X_valid = sc.transform(X_valid)
mu, sd = y_train.mean(), y_train.std()

# %% model
model = keras.Sequential([
    layers.Input((X.shape[1],)),
    layers.Dense(64, activation="relu"),
    layers.Dense(32, activation="relu"),
    layers.Dense(1),
])
model.compile(optimizer=keras.optimizers.Adam(3e-3), loss="mse", metrics=["mae"])
hist = model.fit(X_train, (y_train - mu) / sd, epochs=20, batch_size=64, verbose=0)
print("loss:", np.round(hist.history["loss"][::4], 3))

# %% validation
pred = model.predict(X_valid, verbose=0).ravel() * sd + mu
pred = np.where(pred > 0, pred, 0)
print("score", round(max(r2_score(y_valid, pred), 0.0), 4))
