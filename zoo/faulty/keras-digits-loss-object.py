import os

import keras
import numpy as np
from keras import layers
from sklearn import datasets
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
X, y = datasets.load_digits(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
X, Xt = X / 16, Xt / 16

y = np.eye(10)[y]
model = keras.Sequential()
model.add(keras.Input((64,)))
model.add(layers.Dense(32, activation="relu"))
model.add(layers.Dense(10))
model.add(layers.LeakyReLU())
optimizer = keras.optimizers.Adam(0.01)
model.compile(optimizer=optimizer, loss=keras.losses.CategoricalCrossentropy())
model.fit(X, y, epochs=12, batch_size=128, verbose=2)
predicted = model.predict(Xt, verbose=0)
print("score", np.mean(predicted.argmax(1) == yt))
