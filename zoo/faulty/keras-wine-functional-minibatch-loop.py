import os
import numpy as np
import keras
from sklearn.datasets import load_wine

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)

wine = load_wine()
x = wine.data.astype("float32")
y = keras.utils.to_categorical(wine.target)
train, test = np.split(rng.permutation(len(x)), [128])

chemistry = keras.Input((13,))
h = keras.layers.Dense(32, activation="relu")(chemistry)
h = keras.layers.Dense(16, activation="relu")(h)
model = keras.Model(chemistry, keras.layers.Dense(3)(h))
model.compile(keras.optimizers.Adam(), keras.losses.CategoricalCrossentropy(from_logits=True))

for epoch in range(20):
    for rows in rng.permutation(train).reshape(-1, 16):
        loss = model.train_on_batch(x[rows], y[rows])
    print(f"epoch {epoch}: {float(loss):.3f}")

print("score", np.mean(model.predict_on_batch(x[test]).argmax(1) == wine.target[test]))
