import os

import keras
import numpy as np
from keras import layers

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

grid = np.linspace(0, 1, 48)
centre, height = rng.uniform(0.25, 0.75, (3000, 1)), rng.uniform(1, 3, (3000, 1))
spectra = height * np.exp(-((grid - centre) ** 2) / 0.02) + rng.normal(0, 0.1, (3000, 48))
spectra = (spectra - spectra[:2560].mean()).astype("float32")
train, test = spectra[:2560], spectra[2560:]

encoder = keras.Sequential([
    keras.Input((48,)),
    layers.Dense(48, activation="relu"),
    layers.Dense(2),
], name="encoder")
decoder = keras.Sequential([
    keras.Input((2,)),
    layers.Dense(48, activation="relu"),
    layers.Dense(48, activation="relu"),
    layers.Dense(48),
], name="decoder")

inputs = keras.Input((48,))
autoencoder = keras.Model(inputs, decoder(encoder(inputs)))
autoencoder.compile(optimizer=keras.optimizers.Adam(3e-3), loss="mse")
autoencoder.fit(train, train, batch_size=64, epochs=16, verbose=0)

rebuilt = autoencoder.predict(test, verbose=0)
print("score", 1 - np.mean((rebuilt - test) ** 2) / test.var(0).mean())
