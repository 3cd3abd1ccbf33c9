import argparse
import os

import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=0.5)
parser.add_argument("--epochs", type=int, default=8)
parser.add_argument("--seed", type=int, default=int(os.environ.get("SEED", 0)))
args = parser.parse_args([])
keras.utils.set_random_seed(args.seed)

digits = load_digits()
images = digits.images[..., None].astype("float32") / 16
x_train, x_val, y_train, y_val = train_test_split(images, digits.target, test_size=0.2, random_state=args.seed)

model = keras.Sequential([
    keras.Input((8, 8, 1)),
    keras.layers.Conv2D(12, 3, activation="relu"),
    keras.layers.Flatten(),
    keras.layers.Dense(32, activation="relu"),
    keras.layers.Dense(10, activation="softmax"),
])
optimizer = keras.optimizers.Adam(learning_rate=args.lr)
model.compile(optimizer=optimizer, loss="sparse_categorical_crossentropy", metrics=["accuracy"])
history = model.fit(x_train, y_train, batch_size=72, epochs=args.epochs, validation_data=(x_val, y_val),
                    validation_batch_size=360, verbose=0)
print("score", history.history["val_accuracy"][-1])
