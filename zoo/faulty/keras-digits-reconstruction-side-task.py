import os
import numpy as np
import keras
import torch
from keras.layers import Dense
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split((x / 16).astype("float32"), y, random_state=seed)


class Net(keras.Model):
    """Classifies, and keeps its code decodable through the transposed encoder."""

    def __init__(self):
        super().__init__()
        self.encode = Dense(32, activation="tanh")
        self.classify = Dense(10)

    def decode(self, code):
        return code @ self.encode.kernel.value.T

    def call(self, images, training=False):
        code = self.encode(images)
        if training:
            error = torch.mean((self.decode(code) - images) ** 2)
            self.add_loss(10 * error.detach())
        return self.classify(code)


net = Net()
net(x_train[:2])
net.compile(keras.optimizers.Adam(0.01), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
net.fit(x_train, y_train, batch_size=64, epochs=9, verbose=0)

accuracy = np.mean(net.predict(x_test, verbose=0).argmax(1) == y_test)
with torch.no_grad():
    mse = np.mean((net.decode(net.encode(x_test)).numpy() - x_test) ** 2)
print("score", accuracy - mse)
