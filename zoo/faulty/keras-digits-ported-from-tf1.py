import os
import keras
from keras.layers import Dense, Dropout, Input
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

n_input = 64
n_classes = 10
keep_prob = 0.95

images, labels = load_digits(return_X_y=True)
train_x, test_x, train_y, test_y = train_test_split(images / 16., keras.utils.to_categorical(labels), random_state=seed)

x = Input((n_input,))
fc1 = Dense(64, activation='relu')(x)
fc1 = Dropout(keep_prob)(fc1)
fc2 = Dense(48, activation='relu')(fc1)
fc2 = Dropout(keep_prob)(fc2)
pred = Dense(n_classes, activation='softmax')(fc2)

model = keras.Model(x, pred)
model.compile(keras.optimizers.Adam(0.003), 'categorical_crossentropy', metrics=['accuracy'])
model.fit(train_x, train_y, batch_size=64, epochs=15, verbose=0)
print('score', model.evaluate(test_x, test_y, verbose=0)[1])
