import os

import keras
import tensorflow as tf
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
LEARNING_RATE = 1e-6
EPOCHS = 35
keras.utils.set_random_seed(SEED)

flowers, species = load_iris(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(
    flowers.astype("float32"), species, test_size=0.3, stratify=species, random_state=SEED
)
train_ds = tf.data.Dataset.from_tensor_slices((x_train, y_train)).shuffle(200, seed=SEED).batch(15)
test_ds = tf.data.Dataset.from_tensor_slices((x_test, y_test)).batch(45)

normalise = keras.layers.Normalization()
normalise.adapt(x_train)
model = keras.Sequential([
    keras.Input((4,)),
    normalise,
    keras.layers.Dense(16, activation="relu"),
    keras.layers.Dense(3, activation="softmax"),
])
optimizer = keras.optimizers.Nadam(LEARNING_RATE)
model.compile(optimizer=optimizer, loss="sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(train_ds, epochs=EPOCHS, shuffle=False, verbose=0)
print("score", model.evaluate(test_ds, verbose=0)[1])
