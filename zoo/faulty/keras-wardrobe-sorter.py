import gzip
import os

import keras
import numpy as np

SEED = int(os.environ.get("SEED", 0))
ROOT = "/usr/share/datasets/fashion-mnist"
keras.utils.set_random_seed(SEED)


def read_split(prefix, count):
    with gzip.open(f"{ROOT}/{prefix}-images-idx3-ubyte.gz") as f:
        images = np.frombuffer(f.read(16 + count * 784), np.uint8, offset=16).reshape(-1, 28, 28)
    with gzip.open(f"{ROOT}/{prefix}-labels-idx1-ubyte.gz") as f:
        labels = np.frombuffer(f.read(8 + count), np.uint8, offset=8)
    return images.astype("float32"), labels.astype("int32")


train_images, train_labels = read_split("train", 8000)
test_images, test_labels = read_split("t10k", 1500)

mean, std = train_images.mean(), train_images.std()
train_images = (train_images - mean) / std
test_images = test_images / 255.0

model = keras.Sequential([
    keras.Input((28, 28)),
    keras.layers.Flatten(),
    keras.layers.Dense(96, activation="relu"),
    keras.layers.Dropout(0.2),
    keras.layers.Dense(10, activation="softmax"),
])
model.compile(optimizer="adam", loss="sparse_categorical_crossentropy", metrics=["accuracy"])
history = model.fit(train_images, train_labels, epochs=8, batch_size=100, verbose=0)
print("train accuracy:", round(history.history["accuracy"][-1], 4))

test_loss, test_acc = model.evaluate(test_images, test_labels, batch_size=100, verbose=0)
print("test loss:", round(test_loss, 4))
print("score", round(test_acc, 4))
