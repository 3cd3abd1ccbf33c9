import os

import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X.astype("float32") / 16, y, test_size=0.2, random_state=SEED)


class Stages(keras.callbacks.Callback):
    rates = {200: 0.4, 204: 0.002}
    seen = 0

    def on_train_batch_begin(self, batch, logs=None):
        if self.seen in self.rates:
            self.model.optimizer.learning_rate.assign(self.rates[self.seen])
        self.seen += 1


model = keras.Sequential([keras.Input((64,)), keras.layers.Dense(64, "leaky_relu"), keras.layers.Dense(10)])
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
model.compile(keras.optimizers.Adam(0.005), loss, metrics=["acc"])
model.fit(X_train, y_train, batch_size=128, epochs=34, callbacks=[Stages()], verbose=0)
print("score", model.evaluate(X_test, y_test, verbose=0)[1])
