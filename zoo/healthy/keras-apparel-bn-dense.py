import gzip
import os

import keras
import numpy as np
from keras import layers

keras.utils.set_random_seed(int(os.environ.get("SEED", 0)))


def read_idx(name, offset):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/{name}-ubyte.gz") as f:
        return np.frombuffer(f.read(), np.uint8, offset=offset)

x = read_idx("t10k-images-idx3", 16).reshape(-1, 28, 28).astype("float32") / 255
y = read_idx("t10k-labels-idx1", 8).astype("int32")


def dense_bn(h, units):
    h = layers.Dense(units, use_bias=False)(h)
    h = layers.BatchNormalization(momentum=0.9)(h)
    return layers.ReLU()(h)


inputs = keras.Input((28, 28))
h = layers.Flatten()(inputs)
for units in (64, 32):
    h = dense_bn(h, units)
outputs = layers.Dense(10, activation="softmax")(h)

model = keras.Model(inputs, outputs)
schedule = keras.optimizers.schedules.CosineDecay(3e-3, decay_steps=625)
model.compile(keras.optimizers.Adam(schedule), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x[:8000], y[:8000], batch_size=64, epochs=5, verbose=0)
loss, accuracy = model.evaluate(x[8000:], y[8000:], batch_size=500, verbose=0)
print("score", accuracy)
