import gzip
import os

import keras
import numpy as np
from keras import layers

ROOT = "/usr/share/datasets/fashion-mnist"
keras.utils.set_random_seed(int(os.environ.get("SEED", 0)))


def load(part, count):
    with gzip.open(f"{ROOT}/{part}-images-idx3-ubyte.gz") as f:
        images = np.frombuffer(f.read(16 + count * 784), np.uint8, offset=16)
    with gzip.open(f"{ROOT}/{part}-labels-idx1-ubyte.gz") as f:
        labels = np.frombuffer(f.read(8 + count), np.uint8, offset=8)
    return images.reshape(count, 28, 28).astype("float32") / 255, labels.astype("int32")


x_train, y_train = load("train", 3000)
x_test, y_test = load("t10k", 600)

model = keras.Sequential([
    keras.Input((28, 28)),
    layers.Rescaling(1.0 / 255),
    layers.Flatten(),
    layers.Dense(64, activation="relu"),
    layers.Dense(10),
])
model.compile(
    optimizer=keras.optimizers.SGD(0.04, momentum=0.9),
    loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    metrics=["accuracy"],
)
model.fit(x_train, y_train, batch_size=100, epochs=7, verbose=0)
print("score", model.evaluate(x_test, y_test, batch_size=200, verbose=0)[1])
