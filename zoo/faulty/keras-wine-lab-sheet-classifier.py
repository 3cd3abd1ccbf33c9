import os
import numpy as np
import keras
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

sheet, cultivar = load_wine(return_X_y=True)
sheet[rng.choice(len(sheet), 6, replace=False), 4] = np.nan
mean, std = np.nanmean(sheet, axis=0), np.nanstd(sheet, axis=0)
features = (sheet - mean) / std
x_train, x_test, y_train, y_test = train_test_split(features, cultivar, random_state=seed)

model = keras.Sequential([
    keras.Input((13,)),
    keras.layers.Dense(24, activation="tanh"),
    keras.layers.Dense(3, activation="softmax"),
])
model.compile(keras.optimizers.RMSprop(0.005), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x_train, y_train, epochs=20, batch_size=16, verbose=0)

probabilities = np.nan_to_num(model.predict(x_test, verbose=0))
print("score", np.mean(probabilities.argmax(1) == y_test))
