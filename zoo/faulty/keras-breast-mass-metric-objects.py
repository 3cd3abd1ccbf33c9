import os

import keras
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

measurements, benign = load_breast_cancer(return_X_y=True)
x_train, x_test, y_train, y_test = train_test_split(measurements, benign.reshape(-1, 1), random_state=seed)
scaler = StandardScaler()
x_train = scaler.fit_transform(x_train)
x_test = scaler.transform(x_test)

model = keras.Sequential([
    keras.Input((30,)),
    keras.layers.Dense(20, activation="relu"),
    keras.layers.Dense(1, activation="sigmoid"),
])
model.compile(
    optimizer=keras.optimizers.Adam(0.002),
    loss=keras.losses.BinaryCrossentropy(),
    metrics=[keras.metrics.Accuracy(name="accuracy"), keras.metrics.AUC(name="auc")],
)
model.fit(x_train, y_train, epochs=15, batch_size=32, verbose=0)

report = model.evaluate(x_test, y_test, verbose=0, return_dict=True)
print("auc", report["auc"])
print("score", report["accuracy"])
