import os

import keras
from keras.layers import Dense
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

train, test = train_test_split(load_breast_cancer().data, random_state=seed)
scaler = StandardScaler().fit(train)
train, test = scaler.transform(train), scaler.transform(test)

encoder = keras.Sequential([keras.Input((30,)), Dense(48, activation="relu"), Dense(10)])
decoder = keras.Sequential([
    keras.Input((10,)),
    Dense(48, activation="relu"),
    Dense(30, activation="relu"),
])
autoencoder = keras.Sequential([encoder, decoder])
autoencoder.compile(optimizer=keras.optimizers.Adam(4e-3), loss="mse")
autoencoder.fit(train, train, epochs=35, batch_size=32, verbose=0)

print("score", r2_score(test, autoencoder.predict(test, verbose=0)))
