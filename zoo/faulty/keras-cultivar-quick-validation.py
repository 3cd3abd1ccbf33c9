import os

import keras
import numpy as np
from sklearn.datasets import load_wine

keras.utils.set_random_seed(int(os.environ.get("SEED", 0)))

x, y = load_wine(return_X_y=True)
x = ((x - x.mean(axis=0)) / x.std(axis=0)).astype(np.float32)


def build(width, classes):
    inputs = keras.Input((x.shape[1],))
    hidden = keras.layers.Dense(width, activation="gelu")(inputs)
    return keras.Model(inputs, keras.layers.Dense(classes, activation="softmax")(hidden))


model = build(24, len(np.unique(y)))
model.compile(keras.optimizers.RMSprop(0.004), loss="sparse_categorical_crossentropy", metrics=["accuracy"])
log = model.fit(x, y, validation_split=0.3, shuffle=True, epochs=18, batch_size=16, verbose=0).history

print("training accuracy", round(log["accuracy"][-1], 3))
print("score", log["val_accuracy"][-1])
