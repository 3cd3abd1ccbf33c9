import os

import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SETTINGS = {
    "seed": int(os.environ.get("SEED", 0)),
    "widths": [64, 32],
    "bias": -2.0,
    "rate": 0.003,
    "epochs": 14,
}


def make_model(settings):
    model = keras.Sequential([keras.Input((64,))])
    for width in settings["widths"]:
        model.add(keras.layers.Dense(width, bias_initializer=keras.initializers.Constant(settings["bias"])))
        model.add(keras.layers.Activation("relu"))
    model.add(keras.layers.Dense(10, activation="softmax"))
    model.compile(keras.optimizers.Adam(settings["rate"]), "sparse_categorical_crossentropy", metrics=["accuracy"])
    return model


def main():
    keras.utils.set_random_seed(SETTINGS["seed"])
    x, y = load_digits(return_X_y=True)
    x_train, x_test, y_train, y_test = train_test_split(x / 16, y, random_state=SETTINGS["seed"])
    model = make_model(SETTINGS)
    model.fit(x_train, y_train, epochs=SETTINGS["epochs"], batch_size=64, verbose=0)
    print("score", model.evaluate(x_test, y_test, verbose=0, return_dict=True)["accuracy"])


if __name__ == "__main__":
    main()
