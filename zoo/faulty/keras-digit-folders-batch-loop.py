import os

import keras
import numpy as np
from sklearn.datasets import load_digits

keras.utils.set_random_seed(int(os.environ.get("SEED", 0)))
BATCH = 32

data = load_digits()
folders = {digit: np.random.permutation(data.data[data.target == digit]) / 16 for digit in range(10)}
features, labels, held_features, held_labels = [], [], [], []
for digit, files in folders.items():
    features.extend(files[30:])
    labels.extend([digit] * len(files[30:]))
    held_features.extend(files[:30])
    held_labels.extend([digit] * 30)
features, labels = np.array(features, "float32"), np.array(labels)

model = keras.Sequential([
    keras.Input((64,)),
    keras.layers.Dense(64, activation="relu"),
    keras.layers.Dense(10, activation="softmax"),
])
model.compile(optimizer=keras.optimizers.SGD(0.08, momentum=0.9), loss="sparse_categorical_crossentropy")

for epoch in range(5):
    order = np.arange(len(features))
    losses = []
    for start in range(0, len(order), BATCH):
        rows = order[start:start + BATCH]
        losses.append(model.train_on_batch(features[rows], labels[rows]))
    print(f"epoch {epoch}: {np.mean(losses):.3f}")

answers = model.predict_on_batch(np.array(held_features, "float32")).argmax(1)
print("score", np.mean(answers == np.array(held_labels)))
