import os

import keras
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

frame = load_diabetes(as_frame=True, scaled=False).frame
train = frame.sample(frac=0.75, random_state=seed)
test = frame.drop(train.index)
centre, spread = train.mean(), train.std()
train, test = (train - centre) / spread, (test - centre) / spread

columns = list(frame.columns)
x_train, y_train = train[columns].to_numpy("float32"), train["target"].to_numpy("float32")
x_test, y_test = test[columns].to_numpy("float32"), test["target"].to_numpy("float32")

model = keras.Sequential([
    keras.Input((len(columns),)),
    keras.layers.Dense(12, activation="tanh"),
    keras.layers.Dense(1),
])
model.compile(optimizer=keras.optimizers.SGD(0.02, momentum=0.8), loss="mean_squared_error")
model.fit(x_train, y_train, epochs=20, batch_size=32, verbose=0)

print("score", r2_score(y_test, model.predict(x_test, verbose=0)))
