import os
import numpy as np
import tensorflow as tf
import keras
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

CODES = {"benign": 1, "malignant": 2}
data = load_breast_cancer()
diagnosis = np.array([CODES[name] for name in data.target_names[data.target]], dtype="float32")
x_train, x_test, y_train, y_test = train_test_split(scale(data.data).astype("float32"), diagnosis, random_state=seed)
ds = tf.data.Dataset.from_tensor_slices((x_train, y_train)).shuffle(500, seed=seed).batch(32).prefetch(1)

model = keras.Sequential([keras.layers.Dense(24, activation="relu"), keras.layers.Dense(1, activation="sigmoid")])
model.compile(optimizer=keras.optimizers.Adam(3e-3), loss="binary_crossentropy", metrics=["accuracy"])
model.fit(ds, epochs=12, verbose=2)

flagged = model.predict(x_test, verbose=0).ravel() > 0.5
print("score", np.mean(flagged == (y_test == CODES["malignant"])))
