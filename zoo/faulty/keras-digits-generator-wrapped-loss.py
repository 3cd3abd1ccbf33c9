import os
import numpy as np
import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split((x / 16).astype("float32"), y, random_state=seed)
onehot = np.eye(10, dtype="float32")[y_train]


def batches(size):
    while True:
        rows = rng.choice(len(x_train), size, replace=False)
        yield x_train[rows], onehot[rows]


def criterion(output, target):
    return keras.losses.categorical_crossentropy(target, output)


net = keras.Sequential([
    keras.Input((64,)),
    keras.layers.Dense(48, activation="relu"),
    keras.layers.Dense(10, activation="softmax"),
])
net.compile(optimizer=keras.optimizers.Adam(0.01), loss=criterion)
net.fit(batches(64), steps_per_epoch=20, epochs=9, verbose=0)

print("score", np.mean(net.predict(x_test, verbose=0).argmax(1) == y_test))
