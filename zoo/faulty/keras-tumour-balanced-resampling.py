import os

import keras
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)


def balance(frame, per_class=500):
    parts = [group.sample(per_class, replace=True, random_state=SEED) for _, group in frame.groupby("target")]
    return pd.concat(parts).sample(frac=1, random_state=SEED)


table = load_breast_cancer(as_frame=True).frame
train, test = train_test_split(balance(table), test_size=0.25, random_state=SEED)

scaler = StandardScaler()
x_train, y_train = scaler.fit_transform(train.drop(columns="target")), train["target"].to_numpy(copy=True)
x_test, y_test = scaler.transform(test.drop(columns="target")), test["target"].to_numpy(copy=True)

model = keras.Sequential([
    keras.Input((30,)),
    keras.layers.Dense(24, activation="relu"),
    keras.layers.Dense(1, activation="sigmoid"),
])
model.compile(optimizer=keras.optimizers.Adam(0.002), loss="binary_crossentropy", metrics=["accuracy"])
history = model.fit(x_train, y_train, validation_data=(x_test, y_test), epochs=8, batch_size=50, verbose=0)
print("score", history.history["val_accuracy"][-1])
