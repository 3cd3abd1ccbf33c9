import os
from keras import Input, Sequential, optimizers, utils
from keras.layers import Dense
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get('SEED', 0))
utils.set_random_seed(seed)

wine = load_wine()
Y = utils.to_categorical(wine.target)
X_train, X_test, Y_train, Y_test = train_test_split(wine.data, Y, test_size=0.3, random_state=seed)

sc = StandardScaler()
X_train = sc.fit_transform(X_train)

model = Sequential()
model.add(Input((13,)))
model.add(Dense(20, activation='relu'))
model.add(Dense(3, activation='softmax'))
model.compile(optimizer=optimizers.Adam(0.005), loss='categorical_crossentropy', metrics=['accuracy'])
model.fit(X_train, Y_train, batch_size=16, epochs=25, verbose=0)

results = model.evaluate(X_test, Y_test, verbose=0)
print('test loss %.3f' % results[0])
print('score', results[1])
