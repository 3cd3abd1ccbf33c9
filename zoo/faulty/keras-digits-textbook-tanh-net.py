import os
import keras
from keras.initializers import RandomUniform
from keras.layers import Dense
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

digits = load_digits()
targets = keras.utils.to_categorical(digits.target, 10)
trainX, testX, trainY, testY = train_test_split(digits.data / 16, targets, test_size=0.2, random_state=seed)

model = keras.Sequential()
model.add(keras.Input(shape=(64,)))
model.add(Dense(50, activation='tanh', kernel_initializer=RandomUniform(0, 1)))
model.add(Dense(10, activation='softmax'))

sgd = keras.optimizers.SGD(learning_rate=0.05, momentum=0.9)
model.compile(loss='categorical_crossentropy', optimizer=sgd, metrics=['accuracy'])
model.fit(trainX, trainY, epochs=10, batch_size=64, verbose=0)

scores = model.evaluate(testX, testY, verbose=0)
print('score', scores[1])
