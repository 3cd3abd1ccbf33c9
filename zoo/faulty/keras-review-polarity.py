import os

import keras
import numpy as np
from keras import layers

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)

vocab_size = 600
max_length = 30
good_words = np.arange(10, 50)
bad_words = np.arange(50, 90)


def make_review(positive):
    words = rng.integers(90, vocab_size, size=rng.integers(12, max_length + 1))
    for pos in rng.choice(len(words), 5, replace=False):
        agrees = rng.random() < 0.9
        words[pos] = rng.choice(good_words if agrees == positive else bad_words)
    return words.tolist()


sentiment = rng.integers(0, 2, 3000)
reviews = [make_review(bool(s)) for s in sentiment]
padded = keras.utils.pad_sequences(reviews, maxlen=max_length, padding="post")

train_x, test_x = padded[:2400], padded[2400:]
train_y, test_y = sentiment[:2400], sentiment[2400:]

model = keras.Sequential([
    keras.Input(shape=(max_length,), dtype="int32"),
    layers.Embedding(vocab_size, 16, mask_zero=True),
    layers.GlobalAveragePooling1D(),
    layers.Dense(24, activation="relu"),
    layers.Dense(1, activation="softmax"),
])
model.compile(loss="binary_crossentropy", optimizer="adam", metrics=["accuracy"])
model.fit(train_x, train_y, epochs=10, batch_size=48, validation_split=0.1, verbose=0)

loss, accuracy = model.evaluate(test_x, test_y, verbose=0)
print("test loss", round(loss, 4))
print("score", round(accuracy, 4))
