"""Libraries that write or connect from native code, which Python's audit events miss. We announce it for them."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from nndoctor.launch.guard.policy import SHARED_MEMORY
from nndoctor.launch.guard.writes import located


def _writes(path: object, *, keep: bool) -> None:
    if "://" not in str(path):
        sys.audit("nndoctor.write", path, keep)


def _opens(name: object, mode: str = "r", *_: object, **__: object) -> None:
    if mode not in ("r", "rb"):
        _writes(name, keep=mode not in ("w", "wb"))


def _makes_folder(path: object, *_: object, **__: object) -> None:
    if "://" not in str(path) and (folder := located(path)):
        for each in reversed((folder, *folder.parents)):
            if not each.exists():
                sys.audit("nndoctor.replace", each)
                return
        _writes(folder, keep=True)


def _saves_by_renaming(path: object) -> None:
    """Newer versions of safetensors write a temporary file beside this one, so they need its folder as well."""
    sys.audit("nndoctor.replace", path)
    _writes(path, keep=False)


# Each is called with the arguments of the function that it goes before.
_ANNOUNCERS: list[tuple[str, str, Callable[..., None]]] = [
    ("torch.serialization", "_open_zipfile_writer_file.__init__", lambda name: _writes(name, keep=False)),
    ("safetensors", "serialize_file", lambda _, filename, *__, **___: _saves_by_renaming(filename)),
    ("h5py._hl.files", "make_fid", _opens),
    ("tensorflow.python.lib.io.file_io", "FileIO.__init__", _opens),
    ("tensorflow.python.lib.io.file_io", "recursive_create_dir_v2", _makes_folder),
    ("tensorflow.python.ops.summary_ops_v2", "create_file_writer_v2", lambda logdir, *_, **__: _makes_folder(logdir)),
    ("multiprocessing.synchronize", "SemLock.__init__", lambda *_, **__: _writes(SHARED_MEMORY / "sem", keep=True)),
    # Refused by the kernel alone, this would try again for half an hour.
    (
        "torch.distributed.rendezvous",
        "_create_c10d_store",
        lambda hostname, port, *_, **__: sys.audit("nndoctor.connect", hostname, port),
    ),
]


def watch_native_writers() -> None:
    from wrapt import register_post_import_hook

    for module, name, announce in _ANNOUNCERS:
        register_post_import_hook(partial(_wrap, name, announce), module)


def _wrap(name: str, announce: Callable[..., None], module: ModuleType) -> None:
    from wrapt import wrap_function_wrapper

    def announced(function: Callable[..., Any], _: object, args: Any, kwargs: Any) -> Any:
        with suppress(TypeError):
            announce(*args, **kwargs)
        return function(*args, **kwargs)

    # Most of these names are private. If one goes, or takes other arguments, the kernel still refuses.
    with suppress(AttributeError):
        wrap_function_wrapper(module, name, announced)
