# Lab 4: a small CNN for handwritten digits
import os

import keras
import numpy as np
from keras.layers import Conv2D, Dense, Flatten, Input, MaxPooling2D
from keras.models import Sequential
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

digits = load_digits()
images = digits.images.astype("float32") / 16
images = np.expand_dims(images, -1)
X_train, X_test, y_train, y_test = train_test_split(images, digits.target, test_size=0.25, random_state=seed)
print(X_train.shape, X_test.shape)

cnn = Sequential()
cnn.add(Input((8, 8, 1)))
cnn.add(Conv2D(16, (3, 3), padding="same", activation="relu"))
cnn.add(MaxPooling2D((2, 2)))
cnn.add(Flatten())
cnn.add(Dense(64, activation="relu"))
cnn.add(Dense(10))

cnn.compile(optimizer=keras.optimizers.Adam(learning_rate=0.004),
            loss="sparse_categorical_crossentropy",
            metrics=["accuracy"])

history = cnn.fit(X_train, y_train, epochs=12, batch_size=64, verbose=0)
for epoch, value in enumerate(history.history["loss"], 1):
    print(f"epoch {epoch}: loss {value:.3f}")

predicted = cnn.predict(X_test, verbose=0).argmax(axis=1)
print("first predictions", predicted[:10], "actual", y_test[:10])
print("score", round(float((predicted == y_test).mean()), 4))
