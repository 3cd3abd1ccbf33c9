import os

import keras
from keras import ops
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)


class Affine(keras.layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.units = units

    def build(self, shape):
        start = keras.initializers.Constant(0.02)
        self.w = self.add_weight(shape=(shape[-1], self.units), initializer=start)
        self.b = self.add_weight(shape=(self.units,), initializer="zeros")

    def call(self, inputs):
        return ops.matmul(inputs, self.w) + self.b


pixels, digit = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(pixels / 16, digit, random_state=SEED)

model = keras.Sequential([keras.Input((64,)), Affine(48), keras.layers.ReLU(), Affine(10)])
model.compile(
    optimizer=keras.optimizers.SGD(0.15),
    loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    metrics=["sparse_categorical_accuracy"],
)
model.fit(x_train, y_train, epochs=15, batch_size=32, verbose=0)
print("score", model.evaluate(x_test, y_test, verbose=0)[1])
