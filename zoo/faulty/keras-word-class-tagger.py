import os
import numpy as np
import keras
from keras import layers

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

lexicon = rng.integers(0, 5, 41)
sentences = [rng.integers(1, 41, rng.integers(3, 10)) for _ in range(700)]
tags = [lexicon[s] for s in sentences]
x = keras.utils.pad_sequences(sentences, maxlen=24, padding="post")
y = keras.utils.pad_sequences(tags, maxlen=24, padding="post")

words = keras.Input((24,), dtype="int32")
h = layers.Embedding(41, 16)(words)
h = layers.Dense(32, activation="relu")(h)
probabilities = layers.Dense(5, activation="softmax")(h)
tagger = keras.Model(words, probabilities)
tagger.compile(optimizer=keras.optimizers.Adam(3e-3), loss="sparse_categorical_crossentropy")
tagger.fit(x[:560], y[:560], batch_size=32, epochs=7, verbose=0)

predicted = tagger.predict(x[560:], verbose=0).argmax(-1)
print("score", (predicted == y[560:])[x[560:] > 0].mean())
