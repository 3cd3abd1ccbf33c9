import os
import numpy as np
import keras
from keras import layers
from sklearn.metrics import r2_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

reviews = rng.normal(size=(1200, 8)).astype("float32")
liking = reviews[:, 0] + 0.7 * np.tanh(2 * reviews[:, 1]) - 0.5 * reviews[:, 2] + rng.normal(0, 0.3, 1200)
stars = 1 + np.digitize(liking, [-1.5, -0.6, 0.3, 1.2])

inputs = keras.Input((8,))
outputs = layers.Dense(1)(layers.Dense(32, activation="relu")(inputs))
model = keras.Model(inputs, outputs)
model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse", metrics=["mae"])
model.fit(reviews[:1000], stars[:1000], batch_size=50, epochs=10, validation_split=0.1, verbose=0)

print("score", r2_score(stars[1000:], model.predict(reviews[1000:], verbose=0)))
