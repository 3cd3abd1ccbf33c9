import os
import numpy as np
import keras
from keras.layers import Dense
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

iris = load_iris()
species = iris.target_names[iris.target]
number = {name: i for i, name in enumerate(iris.target_names, 1)}
y = np.array([number[name] for name in species])
x_train, x_test, y_train, y_test = train_test_split(scale(iris.data), y, stratify=y, random_state=seed)

model = keras.Sequential([keras.Input((4,)), Dense(20, activation="relu")])
model.add(Dense(len(number), activation="softmax"))
model.compile(optimizer=keras.optimizers.Adam(0.01), loss="sparse_categorical_crossentropy")
model.fit(x_train, y_train, epochs=30, batch_size=16, verbose=0)

print("score", np.mean(model.predict(x_test, verbose=0).argmax(1) == y_test))
