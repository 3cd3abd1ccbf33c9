import os
from functools import partial

import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

data, target = load_digits(return_X_y=True)
X_train, X_valid, y_train, y_valid = train_test_split(data / 16, target, test_size=0.2, random_state=seed)

penalty = keras.regularizers.L2(0.5)
Layer = partial(keras.layers.Dense, activation="relu", kernel_regularizer=penalty)

model = keras.Sequential([
    keras.Input([64]),
    Layer(64),
    Layer(32),
    Layer(10, activation="softmax"),
])
model.compile(loss="sparse_categorical_crossentropy", optimizer=keras.optimizers.Adam(6e-3), metrics=["accuracy"])
model.fit(X_train, y_train, epochs=10, batch_size=80, verbose=0)

print("score", model.evaluate(X_valid, y_valid, batch_size=120, verbose=0)[1])
