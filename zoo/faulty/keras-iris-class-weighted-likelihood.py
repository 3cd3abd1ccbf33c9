import os
import numpy as np
import tensorflow as tf
import keras
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

iris = load_iris()
x_train, x_test, y_train, y_test = train_test_split(scale(iris.data), iris.target, random_state=seed)


def weighted_crossentropy(weights):
    weights = tf.constant(weights)

    def loss(y_true, y_pred):
        log_p = tf.math.log(y_pred + 1e-7)
        return tf.reduce_sum(weights * y_true * log_p, axis=-1)

    return loss


model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(16, "relu"), keras.layers.Dense(3, "softmax")])
model.compile(keras.optimizers.Adam(0.01), loss=weighted_crossentropy([0.8, 1.1, 1.1]), metrics=["accuracy"])
model.fit(x_train, keras.utils.to_categorical(y_train), epochs=25, batch_size=16, verbose=0)

print("score", np.mean(model.predict(x_test, verbose=0).argmax(1) == y_test))
