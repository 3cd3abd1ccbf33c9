import os
import numpy as np
import keras
from keras import layers, ops
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

table = scale(load_breast_cancer().data).astype("float32")
x_train, x_test, y_train, y_test = train_test_split(table[:, :20], table[:, 20:24], random_state=seed)
y_train[rng.random(y_train.shape) < 0.33] = np.nan


def observed_mse(y_true, y_pred):
    known = ops.logical_not(ops.isnan(y_true))
    weight = ops.cast(known, "float32")
    squared = weight * ops.square(ops.where(known, y_true, 0.0) - y_pred)
    return ops.sum(squared) / ops.maximum(ops.sum(weight), 1.0)


model = keras.Sequential([keras.Input((20,)), layers.Dense(48, activation="relu"), layers.Dense(4)])
model.compile(optimizer=keras.optimizers.Adam(5e-3), loss=observed_mse)
model.fit(x_train, y_train, epochs=20, verbose=0)
print("score", r2_score(y_test, model.predict(x_test, verbose=0)))
