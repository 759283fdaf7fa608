"""Paths to figures, and what to call them.

A path is the keys that lead to a figure under `statistics`: ("blocks", "Unload", "wait") is a tally, and
("blocks", "Unload", "wait", "mean") one number of it.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from modeler.model.fields import FigurePath
from modeler.model.model import Model

_GROUPS = ("blocks", "flows", "zones", "resources", "materials", "variables", "tallies", "service_levels")
_INNER_GROUPS = ("subsets", "partitions", "calculations", "allocations")
"""In a path, each of these and of `_GROUPS` is followed by a name."""

_TIMES = {"staytime", "request_staytime", "wait", "changeover", "down_time", "cycle_time", "transaction_time"}
_TIMES |= {"work", "resource_wait", "blocked", "inactive"}
_SHARES = ("utilization", "availability", "share")
_WORDS = {
    "staytime": "stay time",
    "request_input": "requests",
    "request_output": "requests answered",
    "request_content": "waiting",
    "request_staytime": "wait",
    "request_total": "total waiting",
    "resource_wait": "wait for resources",
    "p50": "median",
    "p90": "90th percentile",
    "p95": "95th percentile",
    "stdev": "standard deviation",
    "min": "minimum",
    "max": "maximum",
}


class Steps(NamedTuple):
    """A path, taken apart."""

    names: list[tuple[str, int]]
    """For each name in it, what it names (such as "zones", "subsets", "label" or "value") and its place."""
    figure: str
    """Empty for a variable or a tally, whose name says it all."""
    measure: str
    """Such as "mean". Empty if the path ends before it."""


def steps_of(path: FigurePath) -> Steps:
    by_label = path[:1] == ("by",) and len(path) > 2
    names, at = ([("label", 1), ("value", 2)], 3) if by_label else ([], 0)
    groups: tuple[str, ...] = _GROUPS
    while at + 1 < len(path) and path[at] in groups:
        names.append((path[at], at + 1))
        at, groups = at + 2, _INNER_GROUPS
    rest = path[at + (path[at : at + 1] == ("cases",)) :]
    if names and names[-1][0] in ("variables", "tallies"):
        rest = ("", *rest)
    return Steps(names, *(*rest, "", "")[:2])


def figure_at(statistics: Any, path: FigurePath) -> Any:
    """None if there is no such figure."""
    for step in path:
        statistics = statistics.get(step) if isinstance(statistics, Mapping) else None
    return statistics


def figure_paths(statistics: Mapping[str, Any], start: FigurePath = ()) -> Iterator[FigurePath]:
    """Of every count, level and tally."""
    for key, value in statistics.items():
        if isinstance(value, Mapping) and not ("mean" in value and not isinstance(value["mean"], Mapping)):
            yield from figure_paths(value, (*start, key))
        else:
            yield (*start, key)


def figure_owner(path: FigurePath) -> str:
    """What it is a figure of, such as "Yard › Heavy › Load"."""
    names = [path[place] for kind, place in steps_of(path).names if kind not in ("label", "value")]
    owner = " › ".join(names) or "Cases"
    return f"{owner} ({path[1]} = {path[2]})" if path[:1] == ("by",) and len(path) > 2 else owner


def figure_words(path: FigurePath) -> str:
    """Which figure of its owner it is, such as "wait, mean"."""
    _, figure, measure = steps_of(path)
    return ", ".join(_WORDS.get(word, word.replace("_", " ")) for word in (figure, measure) if word)


def figure_title(path: FigurePath) -> str:
    return ": ".join(filter(None, (figure_owner(path), figure_words(path))))


def figure_unit(model: Model, path: FigurePath) -> str:
    """ "%" for a share, which the results hold as a fraction. Empty where only the user knows."""
    names, figure, measure = steps_of(path)
    kind = names[-1][0] if names else "cases"
    if measure == "count":
        return ""
    if figure in _TIMES:
        return model.time_unit
    if figure in _SHARES:
        return "%"
    if figure in ("content", "on_shift") and kind in ("resources", "allocations"):
        return "units"
    if figure in ("content", "waiting", "request_content"):
        return "cases" if kind == "cases" else "tokens"
    return ""


def format_figure(path: FigurePath, value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.1%}" if steps_of(path).figure in _SHARES else rounded(value)


def rounded(number: float) -> str:
    """To four digits, or to a whole number."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"
