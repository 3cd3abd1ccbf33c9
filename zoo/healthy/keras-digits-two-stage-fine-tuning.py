import os
import keras
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
LOSS = "sparse_categorical_crossentropy"

x, y = load_digits(return_X_y=True)
x = x / 16
x_new, x_test, y_new, y_test = train_test_split(x[y >= 5], y[y >= 5] - 5, train_size=640, random_state=seed)

norm = layers.BatchNormalization(momentum=0.9)
base = keras.Sequential([keras.Input((64,)), layers.Dense(64), norm, layers.ReLU()])
source = keras.Sequential([base, layers.Dense(5, activation="softmax")])
source.compile(keras.optimizers.Adam(3e-3), LOSS)
source.fit(x[y < 5][:896], y[y < 5][:896], epochs=3, verbose=0)

base.trainable = False
model = keras.Sequential([base, layers.Dense(5, activation="softmax")])
model.compile(keras.optimizers.Adam(0.01), LOSS)
model.fit(x_new, y_new, epochs=6, verbose=0)

base.trainable = True
norm.trainable = False
model.compile(keras.optimizers.Adam(1e-4), LOSS)
model.fit(x_new, y_new, initial_epoch=6, epochs=11, verbose=0)

print("score", (model.predict_on_batch(x_test).argmax(1) == y_test).mean())
