"""Chooses which combinations of values to try. A point is an index into each range."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import inf, prod
from typing import Any, NamedTuple

from modeler.analysis.optional_libraries import import_extra, silenced
from modeler.model.elements.experiments import Sweep

Point = tuple[int, ...]

_POLISHING = 0.3
"""This share of the trials goes to the neighbours of the best point, which sampling alone often leaves untried."""


class Score(NamedTuple):
    """The rank of a point. Lower is better, and a point that meets the constraints beats all that do not."""

    shortfall: float
    cost: float


def search(ranges: Sequence[Sweep], trials: int, seed: int, scores: dict[Point, Score]) -> Iterator[list[Point]]:
    """Gives new points, a few at a time. Whoever takes them must add their `scores` before asking for more."""
    sizes = [each.size for each in ranges]
    if prod(sizes) <= trials:
        yield list(product(*map(range, sizes)))
        return
    sampler = _Sampler(sizes, trials, seed)
    for _ in range(10 * trials):
        if len(scores) >= trials:
            return
        near = _next_to_best(scores, sizes)
        point = near if near and len(scores) >= (1 - _POLISHING) * trials else None
        point = sampler.ask(point)
        if point in scores:
            sampler.tell(scores[point])
            point = sampler.ask(near)
        if point not in scores:
            yield [point]
        sampler.tell(scores[point])


def _next_to_best(scores: dict[Point, Score], sizes: Sequence[int]) -> Point | None:
    """An untried point one step from the best, in one variable or else in two, as when one is traded for another."""
    if not scores:
        return None
    best, axes = min(scores, key=scores.__getitem__), range(len(sizes))
    moves: list[dict[int, int]] = [{axis: step} for axis in axes for step in (-1, 1)]
    moves += [{a: step, b: -step} for a in axes for b in axes[:a] for step in (-1, 1)]
    points = (tuple(index + move.get(axis, 0) for axis, index in enumerate(best)) for move in moves)
    inside = (point for point in points if all(0 <= index < size for index, size in zip(point, sizes, strict=True)))
    return next((point for point in inside if point not in scores), None)


class _Sampler:
    """Optuna's tree-structured Parzen estimator."""

    def __init__(self, sizes: Sequence[int], trials: int, seed: int) -> None:
        optuna = import_extra("optuna", "Searching more combinations than there are trials")
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=max(min(10, trials // 3), 1))
        with silenced("optuna"):
            self._study = optuna.create_study(sampler=sampler)
        self._sizes = {str(axis): size for axis, size in enumerate(sizes)}
        self._trial: Any = None

    def ask(self, wanted: Point | None) -> Point:
        if wanted:
            self._study.enqueue_trial(dict(zip(self._sizes, wanted, strict=True)))
        self._trial = self._study.ask()
        return tuple(self._trial.suggest_int(name, 0, size - 1) for name, size in self._sizes.items())

    def tell(self, score: Score) -> None:
        self._trial.set_constraint("shortfall", min(score.shortfall, 1e300))
        self._study.tell(self._trial, score.cost if score.cost < inf else 1e300)
