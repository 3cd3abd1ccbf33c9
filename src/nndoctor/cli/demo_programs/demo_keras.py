import keras
from sklearn.datasets import load_digits

keras.utils.set_random_seed(0)
pixels, digits = load_digits(return_X_y=True)

model = keras.Sequential()
model.add(keras.Input((64,)))
model.add(keras.layers.Dense(64, activation="relu"))
model.add(keras.layers.Dense(10, activation="softmax"))
model.add(keras.layers.Softmax())
model.compile(keras.optimizers.SGD(0.2), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(pixels / 16, digits, epochs=6, validation_split=0.2, verbose=2)
