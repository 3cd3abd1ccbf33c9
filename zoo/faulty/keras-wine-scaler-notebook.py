import os

import keras
import numpy as np
from keras import layers
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
X, y = datasets.load_wine(return_X_y=True)
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)

scaler = StandardScaler()
scaler.fit_transform(X), scaler.transform(Xt)
model = keras.Sequential()
model.add(keras.Input((13,)))
model.add(layers.Dense(32, activation="relu"))
model.add(layers.Dense(3, "softmax"))
optimizer = keras.optimizers.SGD(0.1)
model.compile(optimizer=optimizer, loss="sparse_categorical_crossentropy")
model.fit(X, y, epochs=12, batch_size=32, verbose=2)
predicted = model.predict(Xt, verbose=0)
print("score", np.mean(predicted.argmax(1) == yt))
