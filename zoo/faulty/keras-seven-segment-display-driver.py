import os
import numpy as np
import keras
from keras import layers, losses
from sklearn.datasets import load_digits
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

LIT = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
table = np.array([[s in lit for s in "abcdefg"] for lit in LIT], dtype="float32")
pixels, digit = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(pixels / 16, table[digit], random_state=seed)

image = keras.Input((64,))
hidden = layers.Dense(64, activation="relu")(image)
segments = layers.Dense(7, activation="softmax")(hidden)
model = keras.Model(image, segments)
model.compile(optimizer=keras.optimizers.Adam(0.01), loss=losses.CategoricalCrossentropy())
model.fit(x_train, y_train, batch_size=64, epochs=9, validation_split=0.1, verbose=0)

on = model.predict(x_test, verbose=0) > 0.5
print("score", f1_score(y_test, on, average="micro"))
