"""The gradient check: each array of weights from the loss backwards, then the user's own pieces by themselves."""

import contextlib
import sys
from collections.abc import Iterator
from functools import partial
from types import CodeType, FrameType

import numpy as np

from nndoctor.evidence.records import GradientCheck, HandWritten, Slope
from nndoctor.probes.bench import Bench
from nndoctor.probes.slopes import STEP, compare_slopes, direction
from nndoctor.recording.arrays import Array, cosine
from nndoctor.recording.replica import Part, UnfitError
from nndoctor.recording.sites import Place, is_users, to_sites

# The share of the time that it may take. A wrong derivative spoils all layers before it, so the first is never
# left out.
SHARE = 0.4
NOTICEABLE = 1e-4


def check_gradients(bench: Bench) -> Iterator[GradientCheck]:
    generator, until = np.random.default_rng(0), bench.seconds_left * (1 - SHARE)
    bench.replica.load("first")
    with contextlib.ExitStack() as stack:
        try:
            precise = stack.enter_context(bench.replica.precise(bench.batch))
        except UnfitError:
            raise
        except Exception as error:
            raise UnfitError(f"the model does not run in float64: it raises a {type(error).__name__}") from error
        if not precise.gradients:
            raise UnfitError("no weight gets a gradient")
        earliest = list(precise.gradients)[-1]
        centre, again = (precise.value(earliest, np.zeros_like(precise.gradients[earliest])) for _ in range(2))
        if centre != again:
            raise UnfitError("two passes on the same batch give different results")
        slopes = []
        for parameter, gradient in precise.gradients.items():
            if bench.seconds_left > until or parameter == earliest:
                value, along = partial(precise.value, parameter), direction(gradient, generator)
                slopes.append(Slope(parameter, *compare_slopes(value, centre, gradient, along)))
        doubtful = any(each.error > NOTICEABLE for each in slopes)
        parts = tuple(filter(None, (_test(each, generator) for each in (precise.parts() if doubtful else ()))))
    yield GradientCheck(bench.objective, tuple(slopes), parts)


@contextlib.contextmanager
def _user_lines() -> Iterator[dict[CodeType, Place]]:
    """The user's functions that run meanwhile, and the line from which each returns."""
    returns: dict[CodeType, Place] = {}

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and is_users(frame.f_code.co_filename):
            returns[frame.f_code] = frame.f_code.co_filename, frame.f_lineno

    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        yield returns
    finally:
        sys.setprofile(profiler)


def _test(part: Part, generator: np.random.Generator) -> HandWritten | None:
    with _user_lines() as forward_lines:
        result = part.forward(part.given)
    incoming = generator.standard_normal(result.shape)
    with _user_lines() as backward_lines:
        gradient = part.backward(incoming)
    # What ran only on the way back is the hand-written derivative.
    own = [place for code, place in backward_lines.items() if code not in forward_lines]
    if gradient is None or not own:
        return None

    def value(nudge: Array) -> float:
        return float((part.forward(part.given + nudge) * incoming).sum())

    error = compare_slopes(value, float((result * incoming).sum()), gradient, direction(gradient, generator))[-1]
    nudge = STEP * generator.uniform(1, 2, part.given.shape)
    moved, same_shape = part.forward(part.given + nudge) - result, result.shape == part.given.shape
    return HandWritten(
        part.name,
        (*to_sites(own[-1:]), *part.sites),
        error,
        flat=float((np.abs(moved) < 1e-3 * STEP).mean()),
        identical=float(np.isclose(moved, nudge, rtol=1e-3, atol=0).mean()) if same_shape else 0.0,
        passes_through=same_shape and abs(cosine(gradient, incoming)) > 1 - 1e-6,
        composite=part.composite,
        argument=part.argument,
    )
