"""nndoctor finds out why a neural network is not training, and points at the line."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nndoctor.api import watch
    from nndoctor.comparing import compare
    from nndoctor.examining import examine
    from nndoctor.gradient_checking import gradcheck

__all__ = ["compare", "examine", "gradcheck", "watch"]
_MODULES = {"compare": "comparing", "examine": "examining", "gradcheck": "gradient_checking", "watch": "api"}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that importing the package loads no third-party module.
    if name in __all__:
        import importlib

        return getattr(importlib.import_module(f"nndoctor.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'nndoctor' has no attribute {name!r}")
