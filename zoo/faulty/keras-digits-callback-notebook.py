import os
import keras
from keras.callbacks import EarlyStopping
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

seed = int(os.environ.get('SEED', 0))
keras.utils.set_random_seed(seed)

X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X / 16, y, test_size=0.2, random_state=seed)

model = keras.Sequential([
    keras.Input((64,)),
    keras.layers.Dense(40, activation='relu'),
    keras.layers.Dense(10, activation='softmax'),
])
model.compile(optimizer=keras.optimizers.Adam(0.0015), loss='sparse_categorical_crossentropy', metrics=['accuracy'])

es = EarlyStopping(monitor='val_accuracy', mode='min', patience=3)
history = model.fit(X_train, y_train, validation_split=0.15, epochs=35, batch_size=160, callbacks=[es], verbose=0)
print('epochs run:', len(history.epoch))

test_loss, test_acc = model.evaluate(X_test, y_test, batch_size=360, verbose=0)
print('score', test_acc)
