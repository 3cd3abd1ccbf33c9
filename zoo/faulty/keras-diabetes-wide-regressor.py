import os
import keras
from keras import layers
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
EPOCHS = 80

x, y = load_diabetes(return_X_y=True)
x_train, x_val, y_train, y_val = train_test_split(scale(x), scale(y), train_size=224, random_state=seed)

model = keras.Sequential([
    keras.Input((10,)),
    layers.Dense(128, activation="relu"),
    layers.Dense(128, activation="relu"),
    layers.Dense(128, activation="relu"),
    layers.Dense(1),
])
model.compile(optimizer="adam", loss="mse")
model.fit(x_train, y_train, epochs=EPOCHS, validation_data=(x_val, y_val), validation_batch_size=256, verbose=0)

print("score", r2_score(y_val, model.predict(x_val, verbose=0)))
