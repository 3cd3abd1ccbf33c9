"""nndoctor finds out why a neural network is not training, and points at the line."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nndoctor.api import compare, watch

__all__ = ["compare", "watch"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that importing the package loads no third-party module.
    if name in __all__:
        import importlib

        return getattr(importlib.import_module("nndoctor.api"), name)
    raise AttributeError(f"module 'nndoctor' has no attribute {name!r}")
