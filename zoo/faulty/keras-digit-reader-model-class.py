import os

import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)


class DigitReader(keras.Model):
    def __init__(self):
        super().__init__()
        self.first = keras.layers.Dense(64, activation="relu")
        self.second = keras.layers.Dense(48, activation="relu")
        self.drop = keras.layers.Dropout(0.4)
        self.head = keras.layers.Dense(10, activation="softmax")

    def call(self, inputs, training=False):
        hidden = self.drop(self.first(inputs), training=True)
        hidden = self.drop(self.second(hidden), training=True)
        return self.head(hidden)


x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split((x / 16).astype("float32"), y, random_state=seed)

reader = DigitReader()
reader.compile(optimizer=keras.optimizers.Adam(0.006), loss="sparse_categorical_crossentropy", metrics=["accuracy"])
reader.fit(x_train, y_train, batch_size=90, epochs=12, verbose=0)
print("score", reader.evaluate(x_test, y_test, batch_size=150, verbose=0)[1])
