"""A program for `cost.py` to time: it trains for one turn whenever it reads a line, and prints the seconds taken."""

import sys
import time

import numpy as np

STEPS_PER_TURN = 10
CLASSES = 10
BATCHES = {"mlp": (256, 784), "cnn": (32, 32, 32, 3), "transformer": (16, 48)}


def data(name):
    random = np.random.default_rng(0)
    shape = (BATCHES[name][0] * STEPS_PER_TURN, *BATCHES[name][1:])
    inputs = random.integers(1000, size=shape) if name == "transformer" else random.normal(size=shape).astype("float32")
    return inputs, random.integers(CLASSES, size=len(inputs))


def turns():
    print("ready", flush=True)
    while sys.stdin.readline():
        started = time.perf_counter()
        yield
        print(time.perf_counter() - started, flush=True)


def train_torch(name):
    import torch
    from torch import nn

    torch.manual_seed(0)
    inputs, labels = map(torch.tensor, data(name))
    if name == "mlp":
        body = [nn.Linear(784, 768), nn.ReLU(), nn.Linear(768, 512), nn.ReLU(), nn.Dropout(0.1)]
    elif name == "cnn":
        inputs = inputs.permute(0, 3, 1, 2).contiguous()
        sizes = ((3, 16), (16, 32), (32, 32))
        body = [
            each
            for a, b in sizes
            for each in (nn.Conv2d(a, b, 3, padding=1), nn.BatchNorm2d(b), nn.ReLU(), nn.MaxPool2d(2))
        ]
    else:
        body = [
            nn.Embedding(1000, 64),
            nn.TransformerEncoder(nn.TransformerEncoderLayer(64, 4, 128, batch_first=True), 2),
        ]
    model = nn.Sequential(*body, nn.Flatten(), nn.Linear(48 * 64 if name == "transformer" else 512, CLASSES))
    optimizer = torch.optim.Adam(model.parameters(), 1e-4)
    for _ in turns():
        for rows in torch.randperm(len(inputs)).chunk(STEPS_PER_TURN):
            loss = nn.functional.cross_entropy(model(inputs[rows]), labels[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


def train_keras(name):
    import keras
    from keras import layers

    keras.utils.set_random_seed(0)
    inputs, labels = data(name)
    h = start = keras.Input(inputs.shape[1:], dtype=str(inputs.dtype))
    if name == "mlp":
        h = layers.Dropout(0.1)(layers.Dense(512, "relu")(layers.Dense(768, "relu")(h)))
    elif name == "cnn":
        for width in (16, 32, 32):
            h = layers.BatchNormalization()(layers.Conv2D(width, 3, padding="same")(h))
            h = layers.MaxPooling2D()(layers.ReLU()(h))
    else:
        h = layers.Embedding(1000, 64)(h)
        for _ in range(2):
            h = layers.LayerNormalization()(h + layers.MultiHeadAttention(4, 16, dropout=0.1)(h, h))
            h = layers.LayerNormalization()(h + layers.Dense(64)(layers.Dense(128, "relu")(h)))
    model = keras.Model(start, layers.Dense(CLASSES, "softmax")(layers.Flatten()(h)))
    model.compile(keras.optimizers.Adam(1e-4), "sparse_categorical_crossentropy")
    turn = turns()
    next(turn)

    def wait(*_):
        model.stop_training = next(turn, "over") == "over"

    waiting = keras.callbacks.LambdaCallback(on_epoch_end=wait)
    given = {"x": inputs, "y": labels, "batch_size": BATCHES[name][0]}
    if keras.backend.backend() == "tensorflow":
        # With a new iterator for each epoch, some turns sleep for as long again, also unwatched.
        import tensorflow as tf

        batches = tf.data.Dataset.from_tensor_slices((inputs, labels)).batch(BATCHES[name][0]).cache().repeat()
        given = {"x": batches, "steps_per_epoch": STEPS_PER_TURN, "shuffle": False}
    model.fit(**given, epochs=10**6, verbose=0, callbacks=[waiting])


if __name__ == "__main__":
    (train_torch if sys.argv[1] == "torch" else train_keras)(sys.argv[2])
