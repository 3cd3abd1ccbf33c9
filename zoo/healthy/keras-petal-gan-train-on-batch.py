import os
import numpy as np
import keras
from keras.layers import Dense
from sklearn.datasets import load_iris
from sklearn.preprocessing import scale

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
rng = np.random.default_rng(seed)
petals = scale(load_iris().data[:, 2:]).astype("float32")

generator = keras.Sequential([keras.Input((4,)), Dense(32, "leaky_relu"), Dense(2)])
critic = keras.Sequential([keras.Input((2,)), Dense(32, "leaky_relu"), Dense(32, "leaky_relu"), Dense(1, "sigmoid")])
critic.compile(keras.optimizers.Adam(4e-3, beta_1=0.5), "binary_crossentropy")
gan = keras.Sequential([generator, critic])
gan.compile(keras.optimizers.Adam(1e-3, beta_1=0.5), "binary_crossentropy")

ones, zeros = np.ones((64, 1), "float32"), np.zeros((64, 1), "float32")
for step in range(200):
    fake = generator.predict_on_batch(rng.normal(size=(64, 4)).astype("float32"))
    real = petals[rng.integers(len(petals), size=64)]
    critic.trainable = True
    d_loss = critic.train_on_batch(np.vstack([real, fake]), np.vstack([ones, zeros]))
    critic.trainable = False
    g_loss = gan.train_on_batch(rng.normal(size=(64, 4)).astype("float32"), ones)

samples = generator.predict_on_batch(rng.normal(size=(1000, 4)).astype("float32"))
gap = np.abs(samples.mean(0)).mean() + np.abs(np.cov(samples.T) - np.cov(petals.T)).mean()
print("score", 1 / (1 + gap))
