import os

import keras
import numpy as np
from keras import layers

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)


def make_tiles(n):
    roofs = np.zeros((n, 16, 16, 1), "float32")
    for roof in roofs:
        top, left = rng.integers(0, 11, 2)
        roof[top:top + rng.integers(4, 7), left:left + rng.integers(4, 7)] = 1
    tiles = 0.35 + roofs * np.array([0.35, 0.1, -0.15]) + rng.normal(0, 0.14, (n, 16, 16, 3))
    return ((tiles - 0.36) / 0.17).astype("float32"), roofs


class TileFeed(keras.utils.PyDataset):
    def __init__(self, tiles, roofs, batch_size=16):
        super().__init__()
        self.tiles, self.roofs, self.batch_size = tiles, roofs, batch_size
        self.order = rng.permutation(len(tiles))

    def __len__(self):
        return len(self.tiles) // self.batch_size

    def __getitem__(self, index):
        rows = self.order[index * self.batch_size:(index + 1) * self.batch_size]
        x, y = self.tiles[rows], self.roofs[rows]
        mirror = rng.random(len(rows)) < 0.5
        x[mirror] = np.flip(x[mirror], axis=2)
        y[mirror] = np.flip(y[mirror], axis=1)
        return x, y

    def on_epoch_end(self):
        rng.shuffle(self.order)


feed = TileFeed(*make_tiles(640))
x_test, y_test = make_tiles(160)
model = keras.Sequential([
    keras.Input((16, 16, 3)),
    layers.Conv2D(8, 3, padding="same", activation="relu"),
    layers.Conv2D(8, 3, padding="same", activation="relu"),
    layers.Conv2D(1, 1, activation="sigmoid"),
])
model.compile(optimizer=keras.optimizers.Adam(5e-3), loss="binary_crossentropy")
model.fit(feed, epochs=4, verbose=0)
found, truth = model.predict(x_test, verbose=0) > 0.5, y_test > 0.5
print("score", (found & truth).sum() / (found | truth).sum())
