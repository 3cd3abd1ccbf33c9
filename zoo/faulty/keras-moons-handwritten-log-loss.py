import os
import numpy as np
import keras
import keras.ops as K
from keras.layers import Dense
from sklearn.datasets import make_moons

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

points, side = make_moons(800, noise=0.15, random_state=seed)
points = (points - points.mean(0)) / points.std(0)
side = side.reshape(-1, 1).astype('float32')


def log_loss(y_true, y_pred):
    p = K.clip(y_pred, 1e-7, 1 - 1e-7)
    return -K.mean(y_true * K.log(p) + (1 - y_true) * K.log(1 - p), axis=-1)


a = keras.Input((2,))
b = Dense(24, activation='tanh')(a)
b = Dense(24, activation='tanh')(b)
b = Dense(1, activation='tanh')(b)
m = keras.Model(a, b)
m.compile(keras.optimizers.Adam(0.02), log_loss)
m.fit(points[:600], side[:600], batch_size=50, epochs=16, verbose=0)

print('score', np.mean((m.predict(points[600:], verbose=0) > 0.5) == side[600:]))
