import os
import numpy as np
import keras
from keras import ops
from sklearn.datasets import load_digits

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

pixels, digit = load_digits(return_X_y=True)
order = rng.permutation(len(digit))
x = (pixels[order] / 16).astype("float32")
odd = (digit[order] % 2).astype("float32")[:, None]


class Parity(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = keras.layers.Dense(48, activation="gelu")
        self.out = keras.layers.Dense(1)

    def call(self, inputs):
        h = self.hidden(inputs)
        return ops.sigmoid(self.out(h))


def logistic_loss(target, z):
    return ops.mean(ops.softplus(z) - target * z, axis=-1)


net = Parity()
net.compile(optimizer=keras.optimizers.Adam(5e-3), loss=logistic_loss)
for step in range(400):
    rows = rng.choice(1400, 64, replace=False)
    loss = net.train_on_batch(x[rows], odd[rows])
    if step % 100 == 0:
        print(step, float(loss))

print("score", np.mean((net.predict(x[1400:], verbose=0) > 0) == odd[1400:]))
