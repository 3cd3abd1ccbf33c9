import os

import keras
import numpy as np
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split((x / 16).astype("float32"), y, random_state=SEED)

rng = np.random.default_rng(SEED)


def jittered():
    while True:
        for rows in rng.permutation(len(x_train))[:1344].reshape(-1, 64):
            gain, lift = rng.uniform(0.7, 1.4, (64, 1)), rng.uniform(-0.1, 0.2, (64, 1))
            batch = x_train[rows] * gain + lift + rng.normal(0, 0.1, (64, 64))
            yield batch.reshape(-1, 8, 8, 1).astype("float32"), y_train[rows]


model = keras.Sequential([
    keras.Input((8, 8, 1)),
    layers.Conv2D(16, 3, activation="relu"),
    layers.Flatten(),
    layers.Dense(10, activation="softmax"),
])
model.compile(keras.optimizers.Adam(6e-3), "sparse_categorical_crossentropy", metrics=["accuracy"])
history = model.fit(
    jittered(), steps_per_epoch=21, epochs=6, shuffle=False, verbose=0,
    validation_data=(x_test.reshape(-1, 8, 8, 1), y_test), validation_batch_size=150,
)
print("score", history.history["val_accuracy"][-1])
