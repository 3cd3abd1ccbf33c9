import os

import keras
import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MultiLabelBinarizer

SEED = int(os.environ.get("SEED", 0))
keras.utils.set_random_seed(SEED)
rng = np.random.default_rng(SEED)

TAGS = ["billing", "login", "mobile", "export", "speed", "email", "api", "refund"]
NUM_WORDS = 300

# bag of words for each support ticket
tickets, ticket_tags = [], []
for _ in range(3200):
    chosen = rng.choice(len(TAGS), rng.integers(1, 5), replace=False)
    bag = np.zeros(NUM_WORDS, "float32")
    bag[rng.integers(0, NUM_WORDS, 12)] = 1
    for t in chosen:
        bag[t * 12 + rng.choice(12, 4, replace=False)] = 1
    tickets.append(bag)
    ticket_tags.append([TAGS[t] for t in chosen])

mlb = MultiLabelBinarizer()
Y = mlb.fit_transform(ticket_tags).astype("float32")
X_train, X_val, Y_train, Y_val = train_test_split(np.array(tickets), Y, test_size=0.2, random_state=SEED)


def get_model(n_outputs):
    model = keras.Sequential()
    model.add(keras.Input((NUM_WORDS,)))
    model.add(keras.layers.Dense(96, activation="relu"))
    model.add(keras.layers.Dropout(0.2))
    model.add(keras.layers.Dense(n_outputs, activation="sigmoid"))
    model.compile(loss="categorical_crossentropy", optimizer=keras.optimizers.Adam(0.003))
    return model


model = get_model(len(mlb.classes_))
model.fit(X_train, Y_train, batch_size=64, epochs=12, validation_data=(X_val, Y_val), verbose=0)

preds = (model.predict(X_val, verbose=0) > 0.5).astype(int)
print("tags per ticket:", round(float(preds.sum(1).mean()), 2))
print("score", round(f1_score(Y_val, preds, average="micro"), 4))
