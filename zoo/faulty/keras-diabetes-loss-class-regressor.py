import os

import keras
from keras import ops
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)


class HalfSquaredError(keras.losses.Loss):
    def call(self, y_true, y_pred):
        error = y_pred - y_true
        return 0.5 * ops.square(error)


features, progression = load_diabetes(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(scale(features), scale(progression), random_state=seed + 1)

model = keras.Sequential([keras.Input((10,)), keras.layers.Dense(16, activation="tanh"), keras.layers.Dense(1)])
model.compile(optimizer=keras.optimizers.SGD(0.05), loss=HalfSquaredError())
model.fit(x_train, y_train, epochs=25, batch_size=32, verbose=0)

print("score", r2_score(y_test, model.predict(x_test, verbose=0)))
