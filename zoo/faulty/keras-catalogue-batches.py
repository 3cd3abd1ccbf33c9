import gzip
import math
import os

import keras
import numpy as np

params = {
    "seed": int(os.environ.get("SEED", 0)),
    "data_dir": "/usr/share/datasets/fashion-mnist",
    "layers": [128, 64],
    "batch_size": 64,
    "learning_rate": 0.1,
    "epochs": 7,
}


class Catalogue(keras.utils.PyDataset):
    def __init__(self, split, count, shuffle):
        super().__init__()
        with gzip.open(os.path.join(params["data_dir"], split + "-images-idx3-ubyte.gz")) as f:
            self.pixels = np.frombuffer(f.read(16 + 784 * count)[16:], np.uint8).reshape(count, 784)
        with gzip.open(os.path.join(params["data_dir"], split + "-labels-idx1-ubyte.gz")) as f:
            self.labels = np.frombuffer(f.read(8 + count)[8:], np.uint8)
        self.order = np.arange(count)
        self.shuffle = shuffle
        self.rng = np.random.default_rng(params["seed"])

    def __len__(self):
        return math.ceil(len(self.order) / params["batch_size"])

    def __getitem__(self, i):
        rows = self.order[i * params["batch_size"]:(i + 1) * params["batch_size"]]
        x = self.pixels[rows].astype("float32")
        return x, keras.utils.to_categorical(self.labels[rows], 10)

    def on_epoch_end(self):
        if self.shuffle:
            self.rng.shuffle(self.order)


keras.utils.set_random_seed(params["seed"])
train_gen = Catalogue("train", 6400, shuffle=True)
valid_gen = Catalogue("t10k", 1280, shuffle=False)

model = keras.Sequential([keras.Input((784,))])
for units in params["layers"]:
    model.add(keras.layers.Dense(units, activation="relu"))
model.add(keras.layers.Dense(10, activation="softmax"))

opt = keras.optimizers.Adam(learning_rate=params["learning_rate"])
model.compile(optimizer=opt, loss="categorical_crossentropy", metrics=["accuracy"])
model.fit(train_gen, epochs=params["epochs"], verbose=0)
print("score", round(model.evaluate(valid_gen, verbose=0)[1], 4))
