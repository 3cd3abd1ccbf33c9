import os
import keras
from keras import layers
from sklearn.datasets import make_circles

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

points, ring = make_circles(1000, noise=0.08, factor=0.5, random_state=seed)
points = points / points.std()

inp = keras.Input(shape=(2,))
h = inp
for units in (32, 32, 16):
    h = layers.Dense(units)(h)
out = layers.Dense(1, activation='sigmoid')(h)

clf = keras.Model(inp, out)
clf.compile(optimizer=keras.optimizers.Adam(0.004), loss=keras.losses.BinaryCrossentropy(), metrics=['accuracy'])
clf.fit(points[:750], ring[:750], epochs=10, batch_size=50, verbose=0)

_, acc = clf.evaluate(points[750:], ring[750:], verbose=0)
print('score', acc)
