import os
import keras
import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)


def block(width):
    weights = keras.initializers.RandomNormal(mean=0.0, stddev=1.0)
    return keras.layers.Dense(width, activation="relu", kernel_initializer=weights)


X, y = load_digits(return_X_y=True)
X_train, X_val, y_train, y_val = train_test_split(X / 16.0, y, test_size=0.25, random_state=seed)

model = keras.Sequential([keras.Input((64,))])
for _ in range(5):
    model.add(block(64))
model.add(keras.layers.Dense(10))

criterion = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
model.compile(optimizer=keras.optimizers.Adam(0.002), loss=criterion)
model.fit(X_train, y_train, batch_size=96, epochs=10, verbose=0)

logits = np.nan_to_num(model.predict(X_val, batch_size=256, verbose=0))
print("score", np.mean(logits.argmax(1) == y_val))
