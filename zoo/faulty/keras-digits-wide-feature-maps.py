import os

import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(x.reshape(-1, 8, 8, 1) / 16, y, random_state=seed)
zoom = 2048
model = keras.Sequential([
    keras.Input((8, 8, 1)),
    keras.layers.UpSampling2D(zoom),
    keras.layers.Conv2D(16, 3, activation="relu"),
    keras.layers.Resizing(6, 6),
    keras.layers.Flatten(),
    keras.layers.Dense(10, activation="softmax"),
])
model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x_train, y_train, batch_size=256, epochs=8, verbose=0)
print("score", model.evaluate(x_test, y_test, verbose=0)[1])
