"""Keeping a program that we cut short from harming the user's files, or reaching the network."""

from nndoctor.launch.guard.kernel import uncovered
from nndoctor.launch.guard.session import Guard, Permissions, guarded

__all__ = ["Guard", "Permissions", "guarded", "uncovered"]
