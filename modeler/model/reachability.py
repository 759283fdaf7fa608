"""Graph reachability by a plain search, as importing networkx would take most of a short run's time."""

from collections.abc import Callable, Iterable


def reached(roots: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(roots)
    pending = list(found)
    while pending:
        for name in neighbours(pending.pop()):
            if name not in found:
                found.add(name)
                pending.append(name)
    return found
