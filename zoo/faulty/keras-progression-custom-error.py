import os

import keras
import numpy as np
from keras import layers
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
X, y = datasets.load_diabetes(return_X_y=True)
y = (y - y.mean()) / y.std()
X, Xt, y, yt = train_test_split(X, y, test_size=0.25, random_state=seed)
scaler = StandardScaler().fit(X)
X, Xt = scaler.transform(X), scaler.transform(Xt)

def my_error(y_true, y_pred):
    return keras.ops.mean((keras.ops.ravel(y_true) - y_pred) ** 2)

model = keras.Sequential()
model.add(keras.Input((10,)))
model.add(layers.Dense(32, activation="relu"))
model.add(layers.Dense(1))
optimizer = keras.optimizers.Adam(0.01)
model.compile(optimizer=optimizer, loss=my_error)
model.fit(X, y, epochs=12, batch_size=32, verbose=2)
error = np.mean((model.predict(Xt, verbose=0).ravel() - yt) ** 2)
print("score", np.nan_to_num(1 - error / yt.var(), nan=-1.0))
