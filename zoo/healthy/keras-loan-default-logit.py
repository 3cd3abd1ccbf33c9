import os

import keras
import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)


def load_applications(n=5000):
    columns = rng.normal(size=(n, 10))
    log_odds = columns @ np.array([1.1, -0.8, 0.7, 0.5, -0.4, 0.3, 0.2, 0, 0, 0]) - 0.3
    defaulted = rng.random(n) < 1 / (1 + np.exp(-log_odds))
    return columns * rng.uniform(1, 50, 10) + 100, defaulted.astype("float32")


X, y = load_applications()
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=SEED)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train).astype("float32")
X_test = scaler.transform(X_test).astype("float32")

model = keras.Sequential([
    keras.Input((10,)),
    keras.layers.Dense(1, activation="sigmoid"),
])
model.compile(optimizer=keras.optimizers.Adam(0.02), loss="binary_crossentropy", metrics=["accuracy"])
history = model.fit(X_train, y_train, batch_size=100, epochs=10, verbose=0)
print("train accuracy", round(history.history["accuracy"][-1], 3))

risk = model.predict(X_test, batch_size=500, verbose=0).ravel()
print("score", roc_auc_score(y_test, risk))
