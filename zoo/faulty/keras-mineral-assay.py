import os

import keras
from keras import initializers, layers
from sklearn.datasets import make_blobs
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

seed = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(seed)

n_elements = 12
n_minerals = 8
assays, deposit = make_blobs(3000, n_elements, centers=3 * n_minerals, cluster_std=3.5, random_state=seed)
mineral = deposit % n_minerals

x_train, x_test, y_train, y_test = train_test_split(assays, mineral, test_size=0.2, random_state=seed)
scaler = StandardScaler()
x_train = scaler.fit_transform(x_train)
x_test = scaler.transform(x_test)


def dense(units, activation):
    return layers.Dense(
        units,
        activation=activation,
        kernel_initializer=initializers.Constant(0.05),
        bias_initializer=initializers.Zeros(),
    )


net = keras.Sequential([
    keras.Input((n_elements,)),
    dense(64, "relu"),
    dense(32, "relu"),
    dense(n_minerals, "softmax"),
])
sgd = keras.optimizers.SGD(learning_rate=0.03, momentum=0.9)
net.compile(optimizer=sgd, loss="sparse_categorical_crossentropy", metrics=["accuracy"])
net.fit(x_train, y_train, epochs=12, batch_size=64, verbose=0)

results = net.evaluate(x_test, y_test, batch_size=200, verbose=0, return_dict=True)
print("loss", round(results["loss"], 4))
print("score", round(results["accuracy"], 4))
