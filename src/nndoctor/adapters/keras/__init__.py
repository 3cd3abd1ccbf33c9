"""Keras 3: `fit` and `train_on_batch`, on the TensorFlow, JAX and torch backends."""
