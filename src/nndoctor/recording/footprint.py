"""What is known of a failed allocation in any framework."""

import re
import traceback

from nndoctor.evidence.records import Site
from nndoctor.recording.memory import size_of
from nndoctor.recording.sites import is_users, to_sites
from nndoctor.recording.variables import is_array, user_variables

_REFUSED = re.compile(r"out of memory|can't allocate memory|not enough memory|RESOURCE_EXHAUSTED|bad_alloc", re.I)


def is_out_of_memory(error: BaseException) -> bool:
    named = isinstance(error, MemoryError) or type(error).__name__ in ("OutOfMemoryError", "ResourceExhaustedError")
    return named or (isinstance(error, RuntimeError | ValueError) and bool(_REFUSED.search(str(error))))


def failing_sites(error: BaseException) -> tuple[Site, ...]:
    """Innermost first."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return to_sites(place for place in reversed(places) if is_users(place[0]))


def loaded_data(error: BaseException) -> list[object]:
    """The arrays in the user's variables that are neither weights, results nor views of another."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if is_users(frame.f_code.co_filename)]
    arrays = [value for _, value in user_variables(frames) if is_array(value) and size_of(value)]
    owners = [
        next(filter(is_array, (getattr(each, name, None) for name in ("base", "_base"))), each) for each in arrays
    ]
    return list({id(each): each for each in owners if not getattr(each, "requires_grad", False)}.values())
