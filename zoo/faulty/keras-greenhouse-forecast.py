import os

import keras
import numpy as np
from keras.layers import GRU, Dense, Input
from sklearn.metrics import r2_score

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

look_back = 12
hours = np.arange(2600)
temperature = 4 * np.sin(2 * np.pi * hours / 24) + 2 * np.sin(2 * np.pi * hours / 61.7) + 21
temperature += rng.normal(0, 0.3, len(hours))
train, test = temperature[:2060], temperature[2060:]
mean, std = train.mean(), train.std()


def create_dataset(series):
    series = ((series - mean) / std).astype("float32")
    windows = [series[i:i + look_back] for i in range(len(series) - look_back)]
    return np.array(windows)[..., None], series[look_back:, None]


trainX, trainY = create_dataset(train)
testX, testY = create_dataset(test)

model = keras.Sequential()
model.add(Input((look_back, 1)))
model.add(GRU(16))
model.add(Dense(1, activation="relu"))

for epoch in range(4):
    lr = 0.01 * 0.7 ** epoch
    model.compile(optimizer=keras.optimizers.Adam(lr), loss="mean_squared_error")
    for rows in rng.permutation(len(trainX)).reshape(-1, 64):
        loss = model.train_on_batch(trainX[rows], trainY[rows])
    print(f"epoch {epoch}  lr {lr:.4f}  loss {float(loss):.4f}")

forecast = model.predict_on_batch(testX)
print("RMSE in degrees", round(float(np.sqrt(np.mean((forecast - testY) ** 2)) * std), 3))
print("score", round(float(r2_score(testY, forecast)), 4))
