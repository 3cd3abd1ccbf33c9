"""Surrogate for the forward kinematics of a planar two-link arm."""
import os

import keras
import numpy as np
from sklearn.metrics import r2_score

SEED = int(os.environ.get("SEED", 0))
LINKS = (1.0, 0.7)
HIDDEN = (64, 64, 32)


def sample_poses(rng, n):
    q = rng.uniform(-np.pi, np.pi, (n, 2))
    total = np.cumsum(q, axis=1)
    tip = np.stack([np.cos(total) @ LINKS, np.sin(total) @ LINKS], axis=1)
    return (q / 1.8).astype("float32"), tip.astype("float32")


def make_surrogate():
    joints = keras.Input((2,), name="joints")
    h = joints
    for width in HIDDEN:
        h = keras.layers.Dense(width, kernel_initializer="he_normal")(h)
    tip = keras.layers.Dense(2, name="tip")(h)
    return keras.Model(joints, tip)


def run():
    keras.utils.set_random_seed(SEED)
    rng = np.random.default_rng(SEED)
    q_train, tip_train = sample_poses(rng, 4096)
    q_test, tip_test = sample_poses(rng, 1024)

    surrogate = make_surrogate()
    surrogate.compile(optimizer=keras.optimizers.Adam(2e-3), loss=keras.losses.MeanSquaredError())
    for epoch in range(15):
        batches = rng.permutation(len(q_train)).reshape(-1, 64)
        losses = [surrogate.train_on_batch(q_train[b], tip_train[b]) for b in batches]
        if epoch % 5 == 4:
            print(f"epoch {epoch + 1} mse {np.mean(losses):.4f}")

    print("score", round(float(r2_score(tip_test, surrogate.predict_on_batch(q_test))), 4))


run()
