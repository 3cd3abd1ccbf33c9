import os

import keras
import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)


def stretch(scans):
    """Bring every scan to the range 0..1."""
    result = np.empty_like(scans)
    for i, scan in enumerate(scans):
        result[i] = (scan - scan.min()) / (scan.max() - scan.min() + 1e-3)
    return result


digits = load_digits()
images = stretch((digits.images * 15).astype(np.uint8))
x_train, x_test, y_train, y_test = train_test_split(images, digits.target, test_size=0.2, random_state=SEED)

inputs = keras.Input((8, 8))
hidden = keras.layers.Dense(80, activation="relu")(keras.layers.Flatten()(inputs))
outputs = keras.layers.Dense(10, activation="softmax")(hidden)
model = keras.Model(inputs, outputs)
model.compile(keras.optimizers.Adam(4e-3), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x_train, y_train, batch_size=64, epochs=14, verbose=0)

loss, accuracy = model.evaluate(x_test, y_test, verbose=0)
print("score", accuracy)
