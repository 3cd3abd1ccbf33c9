"""Making a call as if it came from one of the user's lines."""

import functools
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any


def _stand_in(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: return function(*args, **kwargs)  # fmt: skip  # noqa: E501


STAND_IN = _stand_in.__name__


@functools.lru_cache(maxsize=4096)
def _code_at(file: str, line: int) -> CodeType:
    return _stand_in.__code__.replace(co_filename=file, co_firstlineno=line)


def stand_in(file: str, line: int, scope: dict[str, Any] | None = None) -> Callable[..., Any]:
    """It takes a function, its arguments and its keyword arguments, and calls it from that line."""
    return FunctionType(_code_at(file, line), {} if scope is None else scope)
