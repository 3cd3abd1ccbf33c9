import os

import keras
from keras import ops
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
x, y = make_classification(1600, 12, n_informative=6, weights=[0.9], class_sep=1.8, random_state=seed)
x_train, x_test, y_train, y_test = train_test_split(x / 2, y[:, None].astype("float32"), random_state=seed)


def f1(truth, chances):
    said = ops.round(chances)
    return 2 * ops.sum(truth * said) / (ops.sum(truth) + ops.sum(said) + 1e-7)


model = keras.Sequential([keras.Input((12,)), keras.layers.Dense(32, "relu"), keras.layers.Dense(1, "sigmoid")])
model.compile(keras.optimizers.Adam(0.01), "binary_crossentropy", metrics=[f1])
model.fit(x_train, y_train, batch_size=12, epochs=5, verbose=0)
print("score", float(model.evaluate(x_test, y_test, batch_size=12, verbose=0)[1]))
