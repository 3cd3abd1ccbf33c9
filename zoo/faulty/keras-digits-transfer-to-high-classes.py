import os
import keras
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

x, y = load_digits(return_X_y=True)
x = x / 16
source = MLPClassifier((64,), learning_rate_init=0.01, max_iter=15, random_state=seed).fit(x[y < 5], y[y < 5])
x_train, x_test, y_train, y_test = train_test_split(x[y >= 5], y[y >= 5] - 5, random_state=seed)

model = keras.Sequential([
    keras.Input((64,)),
    layers.Dense(64, activation="relu", name="features"),
    layers.Dense(5, activation="softmax", name="head"),
])
model.get_layer("features").set_weights([source.coefs_[0], source.intercepts_[0]])
for layer in model.layers:
    layer.trainable = False

model.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x_train, y_train, epochs=15, verbose=0)
print("score", model.evaluate(x_test, y_test, verbose=0)[1])
