import os

import keras
import numpy as np
from keras.layers import Concatenate, Dense, Input
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
rs = np.random.RandomState(SEED)

n = 2400
flat = rs.randn(n, 5).astype("float32")
area = rs.randn(n, 5).astype("float32")
rent = 0.6 * flat[:, 0] + 0.3 * flat[:, 1] * flat[:, 2] + 0.8 * area[:, 0] - 0.6 * np.abs(area[:, 1])
rent = (rent + 0.1 * rs.randn(n) + 0.5).astype("float32").reshape(-1, 1)
flat_tr, flat_te, area_tr, area_te, y_tr, y_te = train_test_split(flat, area, rent, test_size=0.2, random_state=SEED)

flat_in = Input(shape=(5,), name="flat")
area_in = Input(shape=(5,), name="area")


class RentModel(keras.Model):
    def __init__(self):
        super().__init__()
        self.flat_branch = Dense(24, activation="relu")
        self.area_branch = Dense(24, activation="relu")
        self.merge = Concatenate()
        self.hidden = Dense(32, activation="relu")
        self.out = Dense(1)

    def call(self, inputs):
        a = self.flat_branch(inputs[0])
        b = self.area_branch(inputs[0])
        return self.out(self.hidden(self.merge([a, b])))


model = RentModel()
model([flat_in, area_in])
model.compile(keras.optimizers.Adam(0.004), "mean_squared_error")
model.fit([flat_tr, area_tr], y_tr, epochs=14, batch_size=64, verbose=0)
print("score", r2_score(y_te, model.predict([flat_te, area_te], verbose=0)))
