import os

import keras
import numpy as np
from keras import layers
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

rng = np.random.default_rng(SEED)
fraud = (rng.random(6000) < 0.03).astype("float32")
amounts = rng.normal(size=(6000, 5)) + fraud[:, None] * [2.5, -2, 2, 0, 1.5]
channel = keras.utils.to_categorical(rng.integers(4, size=6000))
abroad = rng.random((6000, 1)) < 0.1 + 0.5 * fraud[:, None]
x = np.hstack([amounts, channel.astype("int8"), abroad.astype("int8")]).astype("float32")
x_train, x_test, y_train, y_test = train_test_split(x, fraud[:, None], stratify=fraud, random_state=SEED)


def confident_accuracy(y_true, y_pred):
    return keras.ops.cast(keras.ops.abs(y_true - y_pred) < 0.02, "float32")


prior = keras.initializers.Constant(float(np.log(y_train.mean() / (1 - y_train.mean()))))
model = keras.Sequential([
    keras.Input((10,)),
    layers.Dense(24, activation="relu"),
    layers.Dense(1, activation="sigmoid", bias_initializer=prior),
])
metrics = ["accuracy", keras.metrics.AUC(name="auc"), confident_accuracy]
model.compile(keras.optimizers.Adam(5e-3), "binary_crossentropy", metrics=metrics)
model.fit(x_train, y_train, batch_size=150, epochs=10, verbose=0)
print(model.evaluate(x_test, y_test, batch_size=150, verbose=0, return_dict=True))
print("score", f1_score(y_test, model.predict(x_test, batch_size=1500, verbose=0) > 0.5))
