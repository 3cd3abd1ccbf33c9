import os
import keras
from keras.layers import Dense
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

X, y = load_breast_cancer(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=seed)
scaler = StandardScaler().fit(X_train)

n_hidden = 10
model = keras.Sequential([keras.Input((30,))])
for _ in range(n_hidden):
    model.add(Dense(24, activation='sigmoid'))
model.add(Dense(2, activation='softmax'))

model.compile(optimizer=keras.optimizers.SGD(0.03), loss='sparse_categorical_crossentropy', metrics=['accuracy'])
model.fit(scaler.transform(X_train), y_train, epochs=12, batch_size=36, verbose=0)

print('score', model.evaluate(scaler.transform(X_test), y_test, verbose=0)[1])
