import os
import numpy as np
import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(x / 16, y, random_state=seed)
onehot = keras.utils.to_categorical(y_train)


class MixUp(keras.utils.PyDataset):
    def __len__(self):
        return 20

    def __getitem__(self, index):
        a, b = rng.integers(len(x_train), size=(2, 64))
        share = rng.beta(0.8, 0.8, (64, 1))
        return share * x_train[a] + (1 - share) * x_train[b], share * onehot[a] + (1 - share) * onehot[b]


model = keras.Sequential([keras.Input((64,)), keras.layers.Dense(96, "relu"), keras.layers.Dense(10, "softmax")])
model.compile(keras.optimizers.Adam(0.01), keras.losses.CategoricalCrossentropy(label_smoothing=0.1))
model.fit(MixUp(), epochs=10, verbose=0)
print("score", np.mean(model.predict(x_test, verbose=0).argmax(1) == y_test))
