import os
from dataclasses import dataclass

import keras
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler


@dataclass
class Settings:
    seed: int = int(os.environ.get("SEED", 0))
    n_features: int = 48
    n_cultivars: int = 30
    width: int = 128
    epochs: int = 15
    batch_size: int = 160
    lr: float = 3e-3


class LeafNet(keras.Model):
    def __init__(self, cfg):
        super().__init__()
        self.fc1 = keras.layers.Dense(cfg.width, activation="relu")
        self.drop = keras.layers.Dropout(0.2)
        self.fc2 = keras.layers.Dense(cfg.width, activation="relu")
        self.head = keras.layers.Dense(cfg.n_cultivars)

    def call(self, x, training=False):
        x = self.drop(self.fc1(x), training=training)
        x = self.head(self.fc2(x))
        return keras.ops.softmax(x)


def main(cfg):
    keras.utils.set_random_seed(cfg.seed)
    x, y = make_classification(6000, cfg.n_features, n_informative=24, n_redundant=12, n_classes=cfg.n_cultivars,
                               n_clusters_per_class=1, class_sep=2.2, flip_y=0, random_state=cfg.seed)
    x_tr, x_te, y_tr, y_te = train_test_split(x, y, test_size=0.2, stratify=y, random_state=cfg.seed)
    scaler = StandardScaler().fit(x_tr)
    x_tr, x_te = scaler.transform(x_tr), scaler.transform(x_te)

    net = LeafNet(cfg)
    net.compile(
        optimizer=keras.optimizers.Adam(cfg.lr),
        loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        metrics=["accuracy"],
    )
    history = net.fit(x_tr, y_tr, epochs=cfg.epochs, batch_size=cfg.batch_size, verbose=0)
    print("final training loss", round(history.history["loss"][-1], 4))
    print("score", round(net.evaluate(x_te, y_te, verbose=0)[1], 4))


if __name__ == "__main__":
    main(Settings())
