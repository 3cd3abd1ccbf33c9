"""Compress vibration spectra from the pump test rig to eight numbers."""
import os

import keras
import numpy as np
from keras import layers
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler

SEED = int(os.environ.get("SEED", 0))
BINS, CODE = 64, 8
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)


def record(n):
    freq = np.linspace(0, 1, BINS)
    spectra = np.full((n, BINS), 20.0)
    for centre in (0.1, 0.35, 0.6, 0.85):
        height = rng.uniform(5, 30, (n, 1))
        peak = centre + rng.normal(0, 0.015, (n, 1))
        spectra += height * np.exp(-((freq - peak) / 0.1) ** 2)
    return (spectra + rng.normal(0, 0.3, spectra.shape)).astype("float32")


scaler = StandardScaler()
train = scaler.fit_transform(record(3072))
test = scaler.transform(record(640))

spectrum = keras.Input((BINS,))
h = layers.Dense(48, activation="relu")(spectrum)
code = layers.Dense(CODE, name="code")(h)
h = layers.Dense(48, activation="relu")(code)
decoded = layers.Dense(BINS, activation="sigmoid")(h)

autoencoder = keras.Model(spectrum, decoded)
autoencoder.compile(optimizer=keras.optimizers.Adam(2e-3), loss="mse")
autoencoder.fit(train, train, epochs=15, batch_size=64, shuffle=True, verbose=0)

restored = autoencoder.predict(test, verbose=0)
errors = np.mean((restored - test) ** 2, axis=1)
print("alarm threshold", round(float(np.quantile(errors, 0.99)), 4))
print("score", round(float(r2_score(test, restored)), 4))
