"""Examining a model without a program: a short training run of our own, watched and probed, on borrowed weights."""

import importlib
import itertools
import tempfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from rich.console import Console

from nndoctor.adapters.session import Session, others_paused
from nndoctor.diagnosis.examination import probe
from nndoctor.diagnosis.report import Report, diagnose, find_rule
from nndoctor.errors import NndoctorError
from nndoctor.evidence.ledger import Ledger
from nndoctor.recording.checking import BUDGET, Checking
from nndoctor.reports.terminal import progress, show_report

BATCH_SIZE = 32


def _trainer(model: object) -> Any:
    # Keras comes first: on its torch backend, a model is a torch module too.
    packages = {each.__module__.partition(".")[0] for each in type(model).__mro__}
    for name in ("keras", "torch"):
        if name in packages:
            return importlib.import_module(f"nndoctor.adapters.{name}.borrowing").borrowed_trainer
    raise NndoctorError(f"cannot examine a {type(model).__name__}: the model must be PyTorch's or Keras's")


def _is_table(value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
    return all(hasattr(each, "shape") for each in parts)


def _rows(value: Any, rows: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rows(each, rows) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return tuple(_rows(each, rows) for each in value)
    return (value if hasattr(value, "requires_grad") else np.asarray(value))[rows]


def _length(value: Any) -> set[int]:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else None
    return {len(value)} if parts is None else set().union(*map(_length, parts))


def _batches(data: Any) -> Iterator[Any]:
    """Without end."""
    if isinstance(data, tuple) and len(data) == 2 and all(map(_is_table, data)):
        if len(lengths := _length(data)) > 1 or 0 in lengths:
            raise NndoctorError(f"inputs and targets must have the same number of rows, and have {sorted(lengths)}")
        (length,), generator = lengths, np.random.default_rng(0)
        while True:
            order = generator.permutation(length)
            yield from (
                _rows(data, rows)
                for rows in np.split(order, range(BATCH_SIZE, length, BATCH_SIZE))[: max(1, length // BATCH_SIZE)]
            )
    if isinstance(data, Iterator):
        data = itertools.cycle(data)
    while True:
        batch = None
        for batch in data if not hasattr(data, "shape") else [data]:
            if not isinstance(batch, tuple | list) or len(batch) != 2:
                raise NndoctorError(
                    "`data` must be a pair of inputs and targets, or give such pairs, one for each batch"
                )
            yield batch
        if batch is None:
            raise NndoctorError("`data` gave no batch")


def examine(
    model: Any,
    data: Any,
    *,
    loss: Any = None,
    optimizer: Any = None,
    steps: int = 300,
    seconds: float = 60,
    probe_seconds: float | None = None,
    ignore: Collection[str] = (),
    quiet: bool = False,
) -> Report:
    """Train `model` on `data` for a while, probe it as `nndoctor check` does, and put it back as it was.

    `data` is a pair of inputs and targets, or an iterable of such batches. `optimizer` is only read for its settings.
    """
    ignored = [find_rule(name).id for name in ([ignore] if isinstance(ignore, str) else ignore)]
    trainer, console = _trainer(model), Console(stderr=True, quiet=quiet)
    with tempfile.TemporaryDirectory() as folder, others_paused():
        ledger, checking, started = Ledger(Path(folder), ["examine"]), Checking(steps, seconds), perf_counter()
        session = Session(ledger.folder, BUDGET, checking=checking)
        session.follow_imports()
        try:
            with trainer(model, loss, optimizer) as train, progress(console) as tell:
                _train(train, data, checking)
                session.close(cut_short=True, afterwards=probe(checking, probe_seconds, tell))
        finally:
            session.abandon()
            ledger.close(0, perf_counter() - started)
        report = diagnose(ledger.reader, ignored)
    show_report(console, report)
    return report


def _train(train: Callable[[Any, Any], None], data: Any, checking: Checking) -> None:
    for inputs, targets in itertools.islice(_batches(data), int(checking.steps)):
        train(inputs, targets)
        if checking.trained_seconds >= checking.seconds:
            return
