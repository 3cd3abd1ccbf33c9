import os

import keras
from keras import layers
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

x, y = load_digits(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split((x / 16).astype("float32"), y, random_state=SEED)

EPOCHS, STEPS = 16, 30
model = keras.Sequential([keras.Input((64,))])
for width in (128, 128):
    model.add(layers.Dense(width))
    model.add(layers.BatchNormalization(momentum=0.9, beta_initializer=keras.initializers.Constant(-1.0)))
    model.add(layers.ReLU())
model.add(layers.Dense(10, activation="softmax", kernel_initializer="zeros"))

rate = keras.optimizers.schedules.CosineDecay(
    0.0, decay_steps=(EPOCHS - 4) * STEPS, warmup_target=8e-3, warmup_steps=4 * STEPS
)
model.compile(keras.optimizers.AdamW(rate), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x_train[: 44 * STEPS], y_train[: 44 * STEPS], batch_size=44, epochs=EPOCHS, verbose=0)
print("score", model.evaluate(x_test, y_test, batch_size=450, verbose=0)[1])
