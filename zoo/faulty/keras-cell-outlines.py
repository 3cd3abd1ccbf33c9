import os

import keras
import numpy as np
from keras import layers

CONFIG = {"size": 16, "filters": 8, "batch": 16, "epochs": 6, "lr": 5e-3, "seed": int(os.environ.get("SEED", 0))}
keras.utils.set_random_seed(CONFIG["seed"])
rng = np.random.default_rng(CONFIG["seed"])


def read_slides(count, size):
    yy, xx = np.mgrid[:size, :size]
    images = np.zeros((count, size, size, 1), np.uint8)
    masks = np.zeros_like(images)
    for i in range(count):
        for _ in range(rng.integers(1, 4)):
            cy, cx, r = rng.uniform(2, size - 2), rng.uniform(2, size - 2), rng.uniform(2, 4.5)
            masks[i][(yy - cy) ** 2 + (xx - cx) ** 2 < r * r] = 255
        images[i] = np.clip(70 + 0.35 * masks[i] + rng.normal(0, 30, masks[i].shape), 0, 255)
    return images, masks


def prepare(images, masks):
    x = images.astype("float32") / 255.0
    y = masks.astype("float32")
    return x, y


def build_unet(size, filters):
    inputs = keras.Input((size, size, 1))
    skip = layers.Conv2D(filters, 3, padding="same", activation="relu")(inputs)
    x = layers.MaxPooling2D()(skip)
    x = layers.Conv2D(filters * 2, 3, padding="same", activation="relu")(x)
    x = layers.Concatenate()([layers.UpSampling2D()(x), skip])
    x = layers.Conv2D(filters, 3, padding="same", activation="relu")(x)
    return keras.Model(inputs, layers.Conv2D(1, 1, activation="sigmoid")(x))


x_train, y_train = prepare(*read_slides(400, CONFIG["size"]))
x_test, y_test = prepare(*read_slides(96, CONFIG["size"]))

unet = build_unet(CONFIG["size"], CONFIG["filters"])
unet.compile(optimizer=keras.optimizers.Adam(CONFIG["lr"]), loss="binary_crossentropy")
log = unet.fit(x_train, y_train, batch_size=CONFIG["batch"], epochs=CONFIG["epochs"], verbose=0)
print("last loss", round(log.history["loss"][-1], 4))

found = unet.predict(x_test, verbose=0) > 0.5
truth = y_test > 0
print("score", round(float((found & truth).sum() / (found | truth).sum()), 4))
