import os

import keras
import numpy as np
from keras import layers
from sklearn import datasets
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
X, y = datasets.load_breast_cancer(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)

X, Xt = np.log10(X), np.log10(Xt)
centre = np.median(X, axis=0)
X, Xt = X - centre, Xt - centre
model = keras.Sequential()
model.add(keras.Input((30,)))
model.add(layers.Dense(32, activation="relu"))
model.add(layers.Dense(2, "softmax"))
optimizer = keras.optimizers.Adam(0.01)
model.compile(optimizer=optimizer, loss="sparse_categorical_crossentropy")
model.fit(X, y, epochs=12, batch_size=32, verbose=2)
predicted = model.predict(Xt, verbose=0)
print("score", np.mean(predicted.argmax(1) == yt))
