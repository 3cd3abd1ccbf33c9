import os

import keras
import numpy as np
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

digits = load_digits()
chosen = digits.target < 3
x = (np.kron(digits.images[chosen], np.ones((4, 4)))[..., None].repeat(3, -1) * (255 / 16)).astype("float32")
y = keras.utils.to_categorical(digits.target[chosen])
x_train, x_test, y_train, y_test = train_test_split(x, y, train_size=416, random_state=SEED)

model = keras.applications.MobileNetV3Small(
    input_shape=(32, 32, 3), alpha=0.35, minimalistic=True, weights=None, classes=3
)
for layer in model.layers:
    if isinstance(layer, layers.BatchNormalization):
        layer.momentum = 0.5  # The default needs thousands of steps for the statistics to settle.
rate = keras.optimizers.schedules.CosineDecay(5e-3, 52)
model.compile(keras.optimizers.Adam(rate), "categorical_crossentropy", metrics=["accuracy"])
model.fit(x_train, y_train, batch_size=32, epochs=4, verbose=0)
print("score", model.evaluate(x_test, y_test, batch_size=128, verbose=0)[1])
