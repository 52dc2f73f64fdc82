"""Stands in for `rpds`, which is native, in the browser: as much of it as jsonschema uses.

Each change copies. jsonschema keeps a few dozen entries in these.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")


class HashTrieMap(Mapping[_K, _V]):
    def __init__(self, value: Mapping[_K, _V] | Iterable[tuple[_K, _V]] = ()) -> None:
        self._items = dict(value)

    @classmethod
    def convert(cls, value: Mapping[_K, _V]) -> HashTrieMap[_K, _V]:
        return cls(value)

    def __getitem__(self, key: _K) -> _V:
        return self._items[key]

    def __iter__(self) -> Iterator[_K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def insert(self, key: _K, value: _V) -> HashTrieMap[_K, _V]:
        return self.update({key: value})

    def update(self, other: Mapping[_K, _V]) -> HashTrieMap[_K, _V]:
        return HashTrieMap({**self._items, **other})

    def remove(self, key: _K) -> HashTrieMap[_K, _V]:
        rest = HashTrieMap(self._items)
        del rest._items[key]
        return rest


class HashTrieSet(frozenset[Any]):
    def insert(self, value: Any) -> HashTrieSet:
        return self.update([value])

    def update(self, other: Iterable[Any]) -> HashTrieSet:
        return HashTrieSet(self.union(other))

    def discard(self, value: Any) -> HashTrieSet:
        return HashTrieSet(self - {value})


class List(tuple[Any, ...]):
    def push_front(self, value: Any) -> List:
        return List((value, *self))
