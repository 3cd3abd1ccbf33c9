import os

import keras
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = int(os.environ.get("SEED", 0))
EPOCHS = 15
BATCH_SIZE = 40
keras.utils.set_random_seed(SEED)

x, y = load_digits(return_X_y=True)
x_train, x_val, y_train, y_val = train_test_split(x.astype("float32") / 16, y, train_size=1400, random_state=SEED)

model = keras.Sequential([
    keras.Input((64,)),
    keras.layers.Dense(64, activation="silu"),
    keras.layers.Dense(64, activation="silu"),
    keras.layers.Dense(10),
])
schedule = keras.optimizers.schedules.CosineDecay(4e-3, decay_steps=EPOCHS)
model.compile(
    optimizer=keras.optimizers.AdamW(schedule, weight_decay=1e-3),
    loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    metrics=[keras.metrics.SparseCategoricalAccuracy(name="acc")],
)
run = model.fit(x_train, y_train, batch_size=BATCH_SIZE, epochs=EPOCHS, validation_data=(x_val, y_val), verbose=0)
print("score", run.history["val_acc"][-1])
