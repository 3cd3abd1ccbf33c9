import gzip
import os

import keras
import numpy as np
from keras import layers

keras.utils.set_random_seed(int(os.environ.get("SEED", 0)))
ROOT = "/usr/share/datasets/fashion-mnist"


def load(split, count):
    with gzip.open(f"{ROOT}/{split}-images-idx3-ubyte.gz") as f:
        images = np.frombuffer(f.read(16 + count * 784), np.uint8, offset=16).reshape(count, 28, 28)
    with gzip.open(f"{ROOT}/{split}-labels-idx1-ubyte.gz") as f:
        labels = np.frombuffer(f.read(8 + count), np.uint8, offset=8)
    return images.astype("float32"), labels


x_train, y_train = load("train", 6000)
x_val, y_val = load("t10k", 1000)

model = keras.Sequential([
    keras.Input((28, 28)),
    layers.Flatten(),
    layers.Dense(128, activation="relu"),
    layers.Dense(10, activation="softmax"),
])
model.compile(optimizer="sgd", loss="sparse_categorical_crossentropy", metrics=["accuracy"])
history = model.fit(x_train, y_train, epochs=5, validation_data=(x_val, y_val), verbose=2)

print("score", history.history["val_accuracy"][-1])
