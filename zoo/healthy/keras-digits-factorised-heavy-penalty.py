import os

import keras
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split((x / 16).astype("float32"), y, random_state=SEED)

penalty = keras.regularizers.L2(0.012)
model = keras.Sequential([
    keras.Input((64,)),
    layers.Dense(20, use_bias=False),
    layers.Dense(256, activation="relu", kernel_regularizer=penalty),
    layers.Dropout(0.5),
    layers.Dense(128, activation="relu", kernel_regularizer=penalty),
    layers.Dense(10),
])
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
model.compile(keras.optimizers.Adam(2e-3), loss, metrics=["accuracy"])
model.fit(x_train, y_train, batch_size=45, epochs=20, verbose=0)
print("score", model.evaluate(x_test, y_test, batch_size=450, verbose=0)[1])
