import os
import numpy as np
import keras
from keras import layers
from sklearn.datasets import load_digits
from sklearn.preprocessing import scale
from sklearn.utils import shuffle

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

x, y = shuffle(*load_digits(return_X_y=True), random_state=seed)
targets = {"digit": y, "odd": (y % 2).astype("float32"), "ink": scale(x.sum(1))}
x = x / 16

pixels = keras.Input((64,))
trunk = layers.Dense(64, activation="relu")(pixels)
model = keras.Model(pixels, {
    "digit": layers.Dense(10, activation="softmax", name="digit")(trunk),
    "odd": layers.Dense(1, name="odd")(trunk),
    "ink": layers.Dense(1, name="ink")(trunk),
})
model.compile(
    optimizer=keras.optimizers.Adam(0.01),
    loss={
        "digit": "sparse_categorical_crossentropy",
        "odd": keras.losses.BinaryCrossentropy(from_logits=True),
        "ink": "mse",
    },
    loss_weights={"digit": 1.0, "odd": 0.5, "ink": 0.2},
)
model.fit(x[:1400], {name: t[:1400] for name, t in targets.items()}, batch_size=100, epochs=9, verbose=0)

print("score", np.mean(model.predict(x[1400:], verbose=0)["digit"].argmax(1) == y[1400:]))
