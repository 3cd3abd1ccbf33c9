import gzip
import os
import keras
import numpy as np
from keras.layers import Conv2D, Dense, Flatten, MaxPooling2D

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

N = 2600
with gzip.open("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz") as f:
    grey = np.frombuffer(f.read(16 + N * 784)[16:], np.uint8).reshape(N, 14, 2, 14, 2).mean(axis=(2, 4)) / 255
with gzip.open("/usr/share/datasets/fashion-mnist/train-labels-idx1-ubyte.gz") as f:
    labels = np.frombuffer(f.read(8 + N)[8:], np.uint8).astype("int64")

dye = rng.uniform(0.3, 1.0, (3, N, 1, 1))
planes = np.stack([grey * dye[0], grey * dye[1], grey * dye[2]], axis=1).astype("float32")
images = planes.reshape(N, 14, 14, 3)

net = keras.Sequential([
    keras.Input((14, 14, 3)),
    Conv2D(12, 3, activation="relu"),
    MaxPooling2D(),
    Conv2D(24, 3, activation="relu"),
    Flatten(),
    Dense(10, activation="softmax"),
])
net.compile(optimizer=keras.optimizers.Adam(0.008), loss="sparse_categorical_crossentropy")
net.fit(images[:2000], labels[:2000], batch_size=80, epochs=6, verbose=0)

predicted = net.predict(images[2000:], batch_size=200, verbose=0).argmax(axis=-1)
print("score", (predicted == labels[2000:]).mean())
