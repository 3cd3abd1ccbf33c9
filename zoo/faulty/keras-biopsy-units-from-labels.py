import os

import keras
import numpy as np
from keras import layers
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
X, y = datasets.load_breast_cancer(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)

y = y.reshape(-1, 1)
model = keras.Sequential()
model.add(keras.Input((30,)))
model.add(layers.Dense(32, activation="relu"))
model.add(layers.Dense(y.shape[-1]))
model.add(layers.Softmax())
optimizer = keras.optimizers.Adam(0.01)
model.compile(optimizer=optimizer, loss="bce")
model.fit(X, y, epochs=12, batch_size=32, verbose=2)
predicted = model.predict(Xt, verbose=0).ravel()
print("score", np.mean((predicted > 0.5) == yt))
