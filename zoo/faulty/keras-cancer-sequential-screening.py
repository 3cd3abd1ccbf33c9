import os
import keras
from keras.layers import Dense, Dropout, Input
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=seed)
sc = StandardScaler()
X_train = sc.fit_transform(X_train)
X_test = sc.transform(X_test)

classifier = keras.Sequential()
classifier.add(Input((30,)))
classifier.add(Dense(32, activation='relu'))
classifier.add(Dropout(0.1))
classifier.add(Dense(1, activation='softmax'))
classifier.compile(optimizer='adam', loss='binary_crossentropy', metrics=['accuracy'])
classifier.fit(X_train, y_train, batch_size=32, epochs=15, verbose=0)

y_pred = classifier.predict(X_test, verbose=0)[:, 0] > 0.5
print('score', (y_pred == y_test).mean())
