import os
import random
from collections import deque
import numpy as np
import keras
from keras.layers import Dense

keras.utils.set_random_seed(int(os.environ.get("SEED", 0)))
N, GAMMA = 7, 0.8
cells = np.eye(N, dtype="float32")

q_net = keras.Sequential([keras.Input((N,)), Dense(32, activation="relu"), Dense(2)])
q_net.compile(optimizer=keras.optimizers.Adam(0.01), loss="mse")
target_net = keras.models.clone_model(q_net)
memory = deque(maxlen=500)

for episode in range(60):
    if episode % 3 == 0:
        target_net.set_weights(q_net.get_weights())
    greedy = q_net.predict_on_batch(cells).argmax(1)
    state = random.randrange(N - 1)
    for _ in range(20):
        action = random.randrange(2) if random.random() < max(0.3, 1 - episode / 40) else greedy[state]
        following = max(0, state + 2 * action - 1)
        done = following == N - 1
        memory.append((state, action, float(done), following, done))
        state = following
        if done:
            break
    s, a, r, s2, end = map(np.array, zip(*random.choices(memory, k=96)))
    targets = np.array(q_net.predict_on_batch(cells[s]))
    targets[np.arange(96), a] = r + GAMMA * ~end * target_net.predict_on_batch(cells[s2]).max(1)
    q_net.fit(cells[s], targets, epochs=1, batch_size=32, verbose=0)

print("score", np.mean(q_net.predict_on_batch(cells)[:-1].argmax(1) == 1))
