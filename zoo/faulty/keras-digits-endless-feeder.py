import os
import numpy as np
import keras
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

X, y = load_digits(return_X_y=True)
X_tr, X_te, y_tr, y_te = train_test_split((X / 16).astype('float32'), np.eye(10)[y], test_size=0.2, random_state=seed)


def feeder(inputs, targets, size):
    order = np.random.default_rng(seed).permutation(len(inputs))
    start = 0
    while True:
        chosen = order[:size]
        yield inputs[chosen], targets[chosen]
        start += size
        if start + size > len(inputs):
            start = 0


model = keras.Sequential([keras.Input((64,)), layers.Dense(96, 'relu'), layers.Dense(10, 'softmax')])
model.compile(loss='categorical_crossentropy', optimizer=keras.optimizers.Adam(0.003), metrics=['acc'])
model.fit(feeder(X_tr, y_tr, 32), steps_per_epoch=len(X_tr) // 32, epochs=12, shuffle=False, verbose=0)

print('score', model.evaluate(X_te, y_te, verbose=0)[1])
