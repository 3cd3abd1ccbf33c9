import os
import keras
from keras import layers
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

x, y = load_diabetes(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(scale(x), scale(y), test_size=0.3, random_state=seed + 1)

model = keras.Sequential([
    keras.Input((10,)),
    layers.Dense(96, activation="relu"),
    layers.Dense(96, activation="relu"),
    layers.Dense(1),
])
model.compile(optimizer=keras.optimizers.Adam(2e-3), loss="mse")
stop = keras.callbacks.EarlyStopping(patience=8, restore_best_weights=True)
model.fit(x_train, y_train, validation_split=0.25, epochs=300, callbacks=[stop], verbose=0)

print("score", r2_score(y_test, model.predict(x_test, verbose=0)))
