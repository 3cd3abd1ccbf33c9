import os

import keras
import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

genuine = rng.normal(0.0, 1.0, (7840, 6))
fraud = rng.normal([0.7, -0.6, 0.5, 0.0, 0.4, 0.0], 0.75, (160, 6))
payments = np.vstack([genuine, fraud]).astype("float32")
is_fraud = np.r_[np.zeros(len(genuine)), np.ones(len(fraud))].astype("int32")
x_train, x_test, y_train, y_test = train_test_split(payments, is_fraud, stratify=is_fraud, random_state=seed)

screen = keras.Sequential([
    keras.Input((6,)),
    keras.layers.Dense(16, activation="relu"),
    keras.layers.Dense(1, activation="sigmoid"),
])
screen.compile(optimizer=keras.optimizers.Adam(0.005), loss="binary_crossentropy", metrics=["accuracy"])
screen.fit(x_train, y_train, batch_size=200, epochs=12, verbose=0)

print("test accuracy", screen.evaluate(x_test, y_test, batch_size=500, verbose=0)[1])
flagged = screen.predict(x_test, batch_size=500, verbose=0)[:, 0] > 0.5
print("score", balanced_accuracy_score(y_test, flagged))
