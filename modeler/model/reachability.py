"""Graph reachability by a plain search, as importing networkx would take most of a short run's time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reached(roots: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    found = set(roots)
    pending = list(found)
    while pending:
        for name in neighbours(pending.pop()):
            if name not in found:
                found.add(name)
                pending.append(name)
    return found
