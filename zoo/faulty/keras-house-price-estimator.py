import os
import numpy as np
import keras
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

n = 1200
area = rng.uniform(40, 220, n)
rooms = rng.integers(1, 7, n)
age = rng.uniform(0, 90, n)
distance = rng.uniform(0.5, 25, n)
price = 120000 + area * 3100 * np.exp(-distance / 20) + 9000 * rooms - 700 * age + rng.normal(0, 15000, n)

X = np.column_stack([area, rooms, age, distance])
X_train, X_test, y_train, y_test = train_test_split(X, price, random_state=seed)
scaler = StandardScaler().fit(X_train)
X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)

model = keras.Sequential()
model.add(keras.Input((4,)))
model.add(keras.layers.Dense(48, activation='relu'))
model.add(keras.layers.Dense(24, activation='relu'))
model.add(keras.layers.Dense(1))
model.compile(optimizer='adam', loss='mse', metrics=['mae'])
model.fit(X_train, y_train, epochs=25, batch_size=30, verbose=0)

estimate = model.predict(X_test, verbose=0).ravel()
print('score', r2_score(y_test, estimate))
