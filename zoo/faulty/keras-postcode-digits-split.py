import os

import keras
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

BATCH_SIZE = 48
EPOCHS = 10

digits = load_digits()
images = (digits.images / 16.0).astype("float32")[..., None]
onehot = keras.utils.to_categorical(digits.target, 10)

x_train, x_val = train_test_split(images, test_size=0.2, random_state=SEED)
y_train, y_val = train_test_split(onehot, test_size=0.2, random_state=SEED, stratify=digits.target)
print(x_train.shape, y_train.shape)

model = keras.Sequential()
model.add(keras.Input((8, 8, 1)))
model.add(layers.Conv2D(12, 3, activation="relu"))
model.add(layers.Flatten())
model.add(layers.Dense(32, activation="relu"))
model.add(layers.Dense(10, activation="softmax"))

model.compile(
    optimizer=keras.optimizers.Adam(learning_rate=0.004),
    loss="categorical_crossentropy",
    metrics=["accuracy"],
)
history = model.fit(x_train, y_train, batch_size=BATCH_SIZE, epochs=EPOCHS, verbose=0)
print("train accuracy", history.history["accuracy"][-1])
print("score", model.evaluate(x_val, y_val, verbose=0)[1])
