import os

import keras
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

settings, output = make_friedman1(1600, n_features=7, noise=0.4, random_state=seed)
x_train, x_test, y_train, y_test = train_test_split(settings, output[:, None], random_state=seed)
x_scaler, y_scaler = StandardScaler().fit(x_train), StandardScaler().fit(y_train)

model = keras.Sequential([
    keras.Input((7,)),
    keras.layers.Dense(48, activation="relu", kernel_regularizer=keras.regularizers.L1(0.3)),
    keras.layers.Dense(24, activation="relu"),
    keras.layers.Dense(1, activation="sigmoid"),
])
model.compile(optimizer=keras.optimizers.Adam(0.005), loss="mse")
model.fit(x_scaler.transform(x_train), y_scaler.transform(y_train), epochs=20, batch_size=60, verbose=0)

predicted = y_scaler.inverse_transform(model.predict(x_scaler.transform(x_test), verbose=0))
print("score", r2_score(y_test, predicted))
