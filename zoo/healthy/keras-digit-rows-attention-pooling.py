import os
import numpy as np
import keras
from keras import layers, ops
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

digits = load_digits()
x_train, x_test, y_train, y_test = train_test_split(digits.images / 16, digits.target, random_state=seed)


class RowReader(keras.Model):
    def __init__(self):
        super().__init__()
        self.rows = layers.Conv1D(64, 5, activation="relu")
        self.attend = layers.Dense(1, use_bias=False)
        self.classify = layers.Dense(10, activation="log_softmax")

    def call(self, images):
        h = self.rows(images)
        weights = ops.softmax(self.attend(h), axis=1)
        return self.classify(ops.sum(weights * h, axis=1))


model = RowReader()
model.compile(keras.optimizers.Adam(0.015), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
model.fit(x_train, y_train, batch_size=64, epochs=9, verbose=0)
print("score", np.mean(model.predict(x_test, verbose=0).argmax(1) == y_test))
