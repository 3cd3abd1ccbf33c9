import os

import keras
import numpy as np
from sklearn.metrics import f1_score

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)

N_TRACKS, N_FEATURES, N_TAGS = 4000, 20, 12
audio = rng.normal(size=(N_TRACKS, N_FEATURES)).astype("float32")
affinity = audio @ rng.normal(size=(N_FEATURES, N_TAGS)) / np.sqrt(N_FEATURES)
tags = (affinity + 0.1 * rng.normal(size=affinity.shape) > 0.3).astype("float32")
x_train, x_test = audio[:3200], audio[3200:]
y_train, y_test = tags[:3200], tags[3200:]


def get_model():
    inp = keras.Input(shape=(N_FEATURES,))
    x = keras.layers.Dense(64, activation="relu")(inp)
    x = keras.layers.Dense(2, activation="tanh")(x)
    x = keras.layers.Dense(32, activation="relu")(x)
    out = keras.layers.Dense(N_TAGS, activation="sigmoid")(x)
    model = keras.Model(inp, out)
    model.compile(optimizer=keras.optimizers.Adam(4e-3), loss=keras.losses.BinaryCrossentropy())
    return model


model = get_model()
history = model.fit(x_train, y_train, epochs=16, batch_size=64, verbose=0)
print("final loss", history.history["loss"][-1])

predicted = model.predict(x_test, verbose=0) > 0.5
print("score", f1_score(y_test, predicted, average="macro"))
