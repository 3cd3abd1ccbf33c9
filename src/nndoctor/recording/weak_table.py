"""Facts about the user's objects, kept beside them."""

import weakref
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

V = TypeVar("V")


class WeakTable(Generic[V]):
    """Keyed by identity, which `WeakKeyDictionary` is not: tensors compare by element, and layers may not hash."""

    def __init__(self) -> None:
        self._entries: dict[int, tuple[weakref.ref[Any], V]] = {}

    def __setitem__(self, owner: object, value: V) -> None:
        entries, key = self._entries, id(owner)
        entries[key] = (weakref.ref(owner, lambda _: entries.pop(key, None)), value)

    def __contains__(self, owner: object) -> bool:
        return id(owner) in self._entries

    def get(self, owner: object) -> V | None:
        entry = self._entries.get(id(owner))
        return entry[1] if entry else None

    def discard(self, owner: object) -> None:
        self._entries.pop(id(owner), None)

    def clear(self) -> None:
        self._entries.clear()

    def items(self) -> Iterator[tuple[Any, V]]:
        for reference, value in list(self._entries.values()):
            if (owner := reference()) is not None:
                yield owner, value
