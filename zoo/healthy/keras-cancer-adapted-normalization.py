import os
import tensorflow as tf
import keras
from keras import layers
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

x, y = load_breast_cancer(return_X_y=True)
x_train, x_val, y_train, y_val = train_test_split(x.astype("float32"), y, random_state=seed)
train = tf.data.Dataset.from_tensor_slices((x_train, y_train)).shuffle(512, seed=seed).batch(32)

normalizer = layers.Normalization()
normalizer.adapt(x_train)

raw = keras.Input((30,))
h = layers.Dense(32, activation="relu")(normalizer(raw))
model = keras.Model(raw, layers.Dense(1)(h))
model.compile(
    optimizer=keras.optimizers.Adam(2e-3),
    loss=keras.losses.BinaryCrossentropy(from_logits=True),
    metrics=[keras.metrics.BinaryAccuracy(threshold=0.0)],
)
model.fit(train, epochs=10, verbose=0)
print("score", model.evaluate(x_val, y_val, verbose=0)[1])
