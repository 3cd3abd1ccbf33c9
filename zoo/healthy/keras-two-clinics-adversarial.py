import os

import keras
import numpy as np
from keras import layers, ops

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

diagnosis, clinic = rng.integers(0, 3, 3000), rng.integers(0, 2, 3000)
panel = 0.7 * rng.normal(size=(3, 16))[diagnosis] + 0.4 * rng.normal(size=(2, 16))[clinic]
panel = (panel + 0.8 * rng.normal(size=panel.shape)).astype("float32")


@ops.custom_gradient
def reverse_gradient(x):
    def grad(*args, upstream=None):
        if upstream is None:
            (upstream,) = args
        return -0.5 * upstream

    return ops.copy(x), grad


class GradientReversal(layers.Layer):
    def call(self, x):
        return reverse_gradient(x)


inputs = keras.Input((16,))
shared = layers.Dense(16, activation="tanh")(layers.Dense(32, activation="relu")(inputs))
label_out = layers.Dense(3, activation="softmax", name="diagnosis")(shared)
critic = layers.Dense(16, activation="relu")(GradientReversal()(shared))
clinic_out = layers.Dense(2, activation="softmax", name="clinic")(critic)

model = keras.Model(inputs, [label_out, clinic_out])
model.compile(keras.optimizers.Adam(2e-3), loss=["sparse_categorical_crossentropy"] * 2, loss_weights=[1.0, 0.5])
model.fit(panel[:2500], [diagnosis[:2500], clinic[:2500]], batch_size=50, epochs=10, verbose=0)
predicted, _ = model.predict(panel[2500:], verbose=0)
print("score", (predicted.argmax(1) == diagnosis[2500:]).mean())
