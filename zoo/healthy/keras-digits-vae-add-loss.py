import os
import numpy as np
import keras
from keras import layers, ops
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)
train, test = train_test_split((load_digits().data / 16).astype("float32"), random_state=seed)


class VAE(keras.Model):
    def __init__(self, latent):
        super().__init__()
        self.encoder = keras.Sequential([layers.Dense(64, "relu"), layers.Dense(2 * latent)])
        self.decoder = keras.Sequential([layers.Dense(64, "relu"), layers.Dense(64, "sigmoid")])
        self.noise = keras.random.SeedGenerator(seed)

    def call(self, x, training=False):
        z, log_var = ops.split(self.encoder(x), 2, axis=-1)
        kl = 0.5 * ops.sum(ops.square(z) + ops.exp(log_var) - log_var - 1, axis=-1)
        if training:
            z = z + ops.exp(log_var / 2) * keras.random.normal(ops.shape(z), seed=self.noise)
        decoded = self.decoder(z)
        self.add_loss(ops.mean(ops.sum(ops.binary_crossentropy(x, decoded), axis=-1)))
        self.add_loss(0.3 * ops.mean(kl))
        return decoded


vae = VAE(latent=6)
vae.compile(optimizer=keras.optimizers.Adam(5e-3))
vae.fit(train[:1344], epochs=14, batch_size=64, verbose=0)

error = np.mean((vae.predict(test, verbose=0) - test) ** 2)
print("score", 1 - error / test.var(axis=0).mean())
