"""PyTorch: eager training loops, with or without modules, loaders and optimizers."""
