import os
import numpy as np
import keras
from keras import layers

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

# A word's tag depends on its own kind and on the kind of the word before it.
kind = rng.integers(0, 2, 30)
sentences = [rng.integers(1, 30, rng.integers(2, 13)) for _ in range(1200)]
tags = [1 + kind[s] + 2 * np.r_[0, kind[s[:-1]]] for s in sentences]
x = keras.utils.pad_sequences(sentences, maxlen=14, padding="post")
y = keras.utils.pad_sequences(tags, maxlen=14, padding="post")

model = keras.Sequential([
    keras.Input((14,), dtype="int32"),
    layers.Embedding(30, 12, mask_zero=True),
    layers.SimpleRNN(24, return_sequences=True),
    layers.Dense(5, activation="softmax"),
])
model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
model.fit(x[:1000], y[:1000], sample_weight=(x[:1000] != 0).astype("float32"), batch_size=50, epochs=6, verbose=0)

hits = model.predict(x[1000:], verbose=0).argmax(-1) == y[1000:]
print("score", hits[x[1000:] != 0].mean())
