"""Gradients and updates in the training loop."""
