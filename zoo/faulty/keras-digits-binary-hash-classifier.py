import os
import keras
from keras import layers, ops
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(x / 16, y, random_state=seed)


class HashNet(keras.Model):
    def __init__(self, width):
        super().__init__()
        self.body = layers.Dense(64, activation="relu")
        self.project = layers.Dense(width, activation="sigmoid")
        self.head = layers.Dense(10, activation="softmax")

    def call(self, images):
        soft = self.project(self.body(images))
        bits = ops.cast(soft > 0.5, "float32")
        return self.head(bits)


model = HashNet(24)
model.compile(keras.optimizers.Adam(5e-3), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x_train, y_train, epochs=15, batch_size=64, verbose=0)
print("score", model.evaluate(x_test, y_test, verbose=0)[1])
