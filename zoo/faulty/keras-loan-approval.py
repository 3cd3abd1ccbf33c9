import os

import keras
import numpy as np
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)


def load_applications(n=3000):
    table = {
        "age": rng.integers(21, 70, n),
        "income": rng.lognormal(10.8, 0.4, n).round(-2),
        "amount": rng.uniform(5000, 90000, n).round(-2),
        "credit_score": rng.normal(670, 60, n).round(),
        "utilisation": rng.beta(2, 3, n),
        "late_payments": rng.poisson(0.8, n),
        "owns_home": rng.integers(0, 2, n),
    }
    merit = ((table["credit_score"] - 670) / 50 - table["amount"] / table["income"] - 4 * table["utilisation"]
             - 0.8 * table["late_payments"] + 0.7 * table["owns_home"] + rng.normal(0, 0.3, n))
    return np.column_stack(list(table.values())).astype("float32"), (merit > -2.9).astype("float32")


X, approved = load_applications()
X_train, X_test, y_train, y_test = train_test_split(X, approved, test_size=0.2, random_state=seed)

classifier = keras.Sequential()
classifier.add(keras.Input(shape=(7,)))
classifier.add(keras.layers.Dense(units=32, activation="relu"))
classifier.add(keras.layers.Dense(units=16, activation="relu"))
classifier.add(keras.layers.Dense(units=1, activation="sigmoid"))
classifier.compile(optimizer="adam", loss="binary_crossentropy", metrics=["accuracy"])

classifier.fit(X_train, y_train, batch_size=32, epochs=20, verbose=0)

y_pred = classifier.predict(X_test, verbose=0)[:, 0] > 0.5
cm = confusion_matrix(y_test, y_pred)
print(cm)
print("score", round(cm.trace() / cm.sum(), 4))
