import os
import numpy as np
import keras
from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
X, y = load_wine(return_X_y=True)


def create_model():
    model = keras.Sequential([keras.Input((13,)), keras.layers.Dense(16, "relu"), keras.layers.Dense(3, "softmax")])
    model.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy", metrics=["accuracy"])
    return model


results = []
for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
    scaler = StandardScaler().fit(X[train])
    model = create_model()
    model.fit(scaler.transform(X[train]), y[train], epochs=8, batch_size=36, verbose=0)
    results.append(model.evaluate(scaler.transform(X[test]), y[test], verbose=0)[1])

print("score", np.mean(results))
