import os

import keras
import numpy as np
from keras import layers

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)

GESTURES = ["wave", "circle", "tap", "shake", "twist"]
STEPS = 40
TAKES = 240


def record_take(g):
    t = np.linspace(0, 1, STEPS)[:, None]
    axes = np.roll([1.4, 0.9, 0.5], g)
    signal = axes * np.sin(2 * np.pi * (1.5 + g) * t + rng.uniform(0, 2 * np.pi, 3))
    return signal + rng.normal(0, 0.5, (STEPS, 3))


data, labels = [], []
for index, gesture in enumerate(GESTURES):
    for take in range(TAKES):
        data.append(record_take(index))
        labels.append(index)
    print("loaded", gesture)

X = np.array(data, dtype="float32")
y = keras.utils.to_categorical(labels, len(GESTURES))

model = keras.Sequential([
    keras.Input((STEPS, 3)),
    layers.Conv1D(24, 7, activation="relu"),
    layers.GlobalAveragePooling1D(),
    layers.Dense(24, activation="relu"),
    layers.Dense(len(GESTURES), activation="softmax"),
])
model.compile(keras.optimizers.Adam(0.004), "categorical_crossentropy", metrics=["accuracy"])
history = model.fit(X, y, epochs=10, batch_size=48, validation_split=0.25, shuffle=True, verbose=0)

print("train accuracy", round(history.history["accuracy"][-1], 4))
print("score", round(history.history["val_accuracy"][-1], 4))
