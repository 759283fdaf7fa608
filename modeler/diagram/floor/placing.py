"""Positions for what has none on the floor plan, such that it looks about as far apart as it is."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any

from modeler.diagram.geometry import between, union
from modeler.model.fields import Point

Distance = Callable[[str, str], float | None]

_MOST_FITTED = 200
"""More than these are put in rows, since fitting compares each with every other."""
_USUAL_GAP, _ROUNDS = 10.0, 150


def placed(names: Sequence[str], given: Mapping[str, Point], distance: Distance) -> dict[str, Point]:
    """A position for each name. Those that are given stay, and those with no known distance go in rows below."""
    if all(name in given for name in names):
        return dict(given)
    known = {}
    for pair in combinations(names if len(names) <= _MOST_FITTED else (), 2):
        if both_ways := [each for each in (distance(*pair), distance(*pair[::-1])) if each and 0 < each < math.inf]:
            known[pair] = sum(both_ways) / len(both_ways)
    linked = {name for pair in known if not given.keys() >= set(pair) for name in pair}
    found = {**(_fitted([name for name in names if name in linked], given, known) if linked else {}), **given}
    return found | _in_rows([name for name in names if name not in found], found)


def _in_rows(names: Sequence[str], others: Mapping[str, Point]) -> dict[str, Point]:
    columns = len(names) if len(names) <= 4 else math.ceil(math.sqrt(2 * len(names)))
    box = union(between(point, point) for point in others.values() or [(0, -_USUAL_GAP)])
    gap = max(box.width, box.height) / max(columns - 1, 3) or _USUAL_GAP
    return {
        name: (box.left + gap * (index % columns), box.bottom + gap * (1 + index // columns))
        for index, name in enumerate(names)
    }


def _fitted(names: list[str], given: Mapping[str, Point], known: Mapping[tuple[str, str], float]) -> dict[str, Point]:
    """Classical multidimensional scaling, improved by stress majorization."""
    import numpy as np

    wanted = _all_distances(names, known)
    centring = np.eye(len(names)) - 1 / len(names)
    values, vectors = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))
    is_fixed = np.array([name in given for name in names])
    anchors = np.array([given[name] for name in names if name in given]).reshape(-1, 2)
    if len(anchors):
        points -= points[is_fixed].mean(axis=0)
        left, _, right = np.linalg.svd(points[is_fixed].T @ (anchors - anchors.mean(axis=0)))
        points = points @ left @ right + anchors.mean(axis=0)
    weights = (1 - np.eye(len(names))) / np.where(wanted > 0, wanted, 1) ** 2
    for _ in range(_ROUNDS):
        points[is_fixed] = anchors
        apart = points[:, None] - points[None]
        aims = points[None] + apart * (wanted / np.maximum(np.linalg.norm(apart, axis=2), 1e-12))[..., None]
        points = (points + (weights[..., None] * aims).sum(axis=1) / weights.sum(axis=1)[:, None]) / 2
    if not len(anchors):
        points = _upright(points, wanted[wanted > 0].min() / 4)
    return {name: (float(f"{x:.6g}"), float(f"{y:.6g}")) for name, (x, y) in zip(names, points, strict=True)}


def _all_distances(names: list[str], known: Mapping[tuple[str, str], float]) -> Any:
    """The matrix of distances. An unknown one is that of the shortest chain, and none is too short to draw."""
    import numpy as np

    index, matrix = {name: number for number, name in enumerate(names)}, np.full((len(names), len(names)), np.inf)
    for (one, other), length in known.items():
        if one in index and other in index:
            matrix[index[one], index[other]] = matrix[index[other], index[one]] = length
    chains = matrix.copy()
    np.fill_diagonal(chains, 0)
    for via in range(len(names)):
        chains = np.minimum(chains, chains[:, via, None] + chains[via])
    longest = chains[np.isfinite(chains)].max()
    matrix = np.where(np.isfinite(matrix), matrix, np.minimum(chains, longest))
    return np.maximum(matrix, longest / (2.2 * math.sqrt(len(names)))) * (1 - np.eye(len(names)))


def _upright(points: Any, step: float) -> Any:
    """Turned so that they are wider than high with the first at the top left, and lined up on a grid."""
    import numpy as np

    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points)[2].T
    points *= np.where(points[0] > 0, -1, 1)
    points = np.round((points - points[0]) / step) * step
    return points - points.min(axis=0)
