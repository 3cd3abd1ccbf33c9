import os
import numpy as np
import keras
from keras.models import Sequential
from keras.layers import Dense, Input
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

X, Y = load_digits(return_X_y=True)
X_train, X_test, Y_train, Y_test = train_test_split(X / 16.0, Y, test_size=0.2, random_state=seed)

model = Sequential()
model.add(Input((64,)))
model.add(Dense(64, activation='relu'))
model.add(Dense(32, activation='relu'))
model.add(Dense(1))
model.compile(loss='mean_squared_error', optimizer=keras.optimizers.Adam(0.003), metrics=['accuracy'])
model.fit(X_train, Y_train, epochs=12, batch_size=48, verbose=0)

out = model.predict(X_test, verbose=0)
guess = out[:, 0].round()
print('score', np.mean(guess == Y_test))
