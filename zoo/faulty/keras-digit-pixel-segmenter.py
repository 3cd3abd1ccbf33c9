import os
import numpy as np
import keras
from keras import layers
from sklearn.datasets import load_digits

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

# Every pixel is paper, edge or stroke.
clean = rng.permutation(load_digits().images)[:1000]
masks = np.digitize(clean, [3, 12])
images = (clean / 16 + rng.normal(0, 0.05, clean.shape)).astype("float32")[..., None]

inputs = keras.Input((8, 8, 1))
h = layers.Conv2D(12, 3, padding="same", activation="relu")(inputs)
h = layers.Conv2D(3, 1)(h)
outputs = layers.Softmax(axis=1)(h)
net = keras.Model(inputs, outputs)
net.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
net.fit(images[:800], masks[:800], epochs=10, batch_size=32, verbose=0)

predicted = net.predict(images[800:], verbose=0).argmax(-1)
print("score", np.mean(predicted == masks[800:]))
