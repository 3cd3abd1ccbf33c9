"""Python runs this at start-up, because the launcher puts its folder first on the path."""

import importlib
import os
import sys
from importlib.util import find_spec

_FOLDER = os.path.dirname(__file__)  # noqa: PTH120 - importing pathlib would slow every start

sys.path[:] = [entry for entry in sys.path if entry != _FOLDER]

# Hand over to the `sitecustomize` that this one hides. The import system expects one of the two to be left.
_ours = sys.modules.pop("sitecustomize")
try:
    if find_spec("sitecustomize"):
        importlib.import_module("sitecustomize")
finally:
    sys.modules.setdefault("sitecustomize", _ours)
    # The program may start a Python that does not have nndoctor, and that one must run as ever.
    if sys.version_info >= (3, 11) and find_spec("nndoctor"):
        if "NNDOCTOR_GUARD" in os.environ:
            importlib.import_module("nndoctor.launch.guard.hooks").install()
        importlib.import_module("nndoctor.launch.child").join()
