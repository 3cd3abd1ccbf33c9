import os

import keras
import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X / 16, y, test_size=0.25, random_state=seed)

model = keras.Sequential([
    keras.Input((64,)),
    keras.layers.Dense(64, activation="relu"),
    keras.layers.Dense(32, activation="relu"),
    keras.layers.Dense(10, activation="softmax"),
])

for epoch in range(16):
    rate = 0.02 * 0.93 ** epoch
    model.compile(optimizer=keras.optimizers.Adam(rate), loss="sparse_categorical_crossentropy")
    result = model.fit(X_train, y_train, batch_size=192, epochs=1, verbose=0)
    print(f"epoch {epoch + 1}  rate {rate:.4f}  loss {result.history['loss'][0]:.4f}")

guesses = np.argmax(model.predict(X_test, batch_size=450, verbose=0), axis=1)
print("score", np.mean(guesses == y_test))
