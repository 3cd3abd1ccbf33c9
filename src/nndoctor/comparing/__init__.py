"""Two implementations of one network, side by side."""

from nndoctor.comparing.result import Comparison
from nndoctor.comparing.search import compare

__all__ = ["Comparison", "compare"]
