import os

import keras
from keras import layers
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)

NUM_BLOCKS = 18
UNITS = 32

X, y = make_classification(
    3000, 20, n_informative=12, n_classes=6, n_clusters_per_class=1, class_sep=1.5, random_state=SEED
)
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=SEED)
scaler = StandardScaler().fit(X_train)
X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)


def block(x):
    x = layers.Dense(UNITS, activation="relu", kernel_initializer="he_normal")(x)
    return layers.Dropout(0.1)(x)


inputs = keras.Input((20,))
x = inputs
for _ in range(NUM_BLOCKS):
    x = block(x)
outputs = layers.Dense(6)(x)

model = keras.Model(inputs, outputs)
model.compile(
    optimizer=keras.optimizers.Adam(2e-3),
    loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
)
model.fit(X_train, y_train, epochs=10, batch_size=80, verbose=0)
print("score", (model.predict(X_test, verbose=0).argmax(1) == y_test).mean())
