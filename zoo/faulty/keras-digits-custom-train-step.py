import os

import keras
import tensorflow as tf
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)


class Classifier(keras.Model):
    def train_step(self, data):
        x, y = data
        with tf.GradientTape() as tape:
            predictions = self(x, training=False)
            loss = self.compute_loss(y=y, y_pred=predictions)
        gradients = tape.gradient(loss, self.trainable_variables)
        self.optimizer.apply(gradients, self.trainable_variables)
        return {"loss": loss}


pixels, labels = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(pixels.astype("float32") / 16, labels, random_state=seed)

inputs = keras.Input((64,))
h = inputs
for width in (96, 48):
    h = layers.Dense(width, use_bias=False)(h)
    h = layers.BatchNormalization(momentum=0.9)(h)
    h = layers.Dropout(0.25)(layers.ReLU()(h))
model = Classifier(inputs, layers.Dense(10, activation="softmax")(h))

model.compile(optimizer=keras.optimizers.SGD(0.05, momentum=0.9), loss="sparse_categorical_crossentropy")
model.fit(x_train, y_train, batch_size=64, epochs=12, verbose=0)
print("score", (model.predict(x_test, verbose=0).argmax(axis=1) == y_test).mean())
