import os
import keras
from keras import ops
from keras.layers import Dense
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

wine = load_wine()
X = wine.data.astype('float32')
X_train, X_test, y_train, y_test = train_test_split(X, wine.target, test_size=0.3, random_state=seed)

inputs = keras.Input((13,))
hidden = Dense(32, activation='relu')(inputs)
scores = Dense(3, activation='softmax')(hidden)
model = keras.Model(inputs, ops.softmax(scores))

model.compile(optimizer=keras.optimizers.SGD(0.05), loss='sparse_categorical_crossentropy', metrics=['accuracy'])
model.fit(X_train, y_train, epochs=22, batch_size=16, verbose=0)

loss, accuracy = model.evaluate(X_test, y_test, verbose=0)
print('score', accuracy)
