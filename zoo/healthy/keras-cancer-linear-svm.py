import os
import numpy as np
import keras
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

X, y = load_breast_cancer(return_X_y=True)
X_tr, X_te, y_tr, y_te = train_test_split(X, 2.0 * y - 1, random_state=seed)
scaler = StandardScaler().fit(X_tr)

svm = keras.Sequential()
svm.add(keras.Input((30,)))
svm.add(keras.layers.Dense(1, kernel_regularizer=keras.regularizers.L2(0.01)))
svm.compile(optimizer=keras.optimizers.SGD(0.05), loss='hinge')
svm.fit(scaler.transform(X_tr), y_tr, epochs=20, verbose=0)

margin = svm.predict(scaler.transform(X_te), verbose=0).ravel()
print('score', np.mean(np.sign(margin) == y_te))
