import os

import keras
from keras import layers, ops
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

X, y = make_classification(n_samples=6000, n_features=20, n_informative=10, weights=[0.93], class_sep=1.8,
                           flip_y=0, random_state=SEED)
y = y.astype("float32").reshape(-1, 1)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, stratify=y, random_state=SEED)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.transform(X_test)


def f1_m(y_true, y_pred):
    flagged = ops.round(y_pred)
    tp = ops.sum(y_true * flagged)
    precision = tp / (ops.sum(flagged) + keras.config.epsilon())
    recall = tp / (ops.sum(y_true) + keras.config.epsilon())
    return 2 * precision * recall / (precision + recall + keras.config.epsilon())


model = keras.Sequential([
    layers.Input((20,)),
    layers.Dense(64, activation="relu"),
    layers.Dropout(0.1),
    layers.Dense(32, activation="relu"),
    layers.Dense(1, activation="sigmoid"),
])
model.compile(optimizer="adam", loss="binary_crossentropy", metrics=[f1_m])
model.fit(X_train, y_train, epochs=8, batch_size=20, verbose=0)

loss, f1 = model.evaluate(X_test, y_test, batch_size=20, verbose=0)
print("test loss", round(loss, 4))
print("score", round(float(f1), 4))
