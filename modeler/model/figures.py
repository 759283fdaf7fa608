"""Paths to figures, and what to call them.

A path is the keys that lead to a figure under `statistics`: ("blocks", "Unload", "wait") is a tally, and
("blocks", "Unload", "wait", "mean") one number of it.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from modeler.model.calendar_periods import period_phrase
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import FIGURE_SPECS, spec_of
from modeler.model.model import ASSET_SECTIONS, Model
from modeler.model.money import currency_of

ELEMENT_SECTIONS = ("blocks", *ASSET_SECTIONS)
"""The sections of the statistics in which each name is that of an element in the model's section of the same name."""
NAMED_SECTIONS = (*ELEMENT_SECTIONS, "flows", "variables", "tallies", "service_levels", "lanes")
_INNER_SECTIONS = ("subsets", "partitions", "calculations", "allocations", "units", "copies")
"""In a path, each of these and of `NAMED_SECTIONS` is followed by a name."""
_COSTS_BY = {"by_activity": "blocks", "by_lane": "lanes"}
"""What the names in each breakdown of `costs` are the names of."""

_MEASURE_TITLES = {
    "p50": "median",
    "stdev": "standard deviation",
    "min": "minimum",
    "max": "maximum",
}


class Steps(NamedTuple):
    """A figure's path, taken apart into names, the figure and the measure."""

    names: list[tuple[str, int]]
    """For each name in the path, what it names (such as "zones", "subsets", "label" or "value") and its index."""
    figure: str
    """The key of the figure's spec, such as "wait". Empty for a variable or a tally, whose name says it all."""
    measure: str
    """The measure, such as "mean". Empty if the path ends before it."""


def split_period(path: FigurePath) -> tuple[FigurePath, FigurePath]:
    """A path's start that names a period, such as ("over", "hour", "9"), which may be empty, and the rest."""
    return (path[:3], path[3:]) if path[:1] == ("over",) and len(path) > 2 else ((), path)


def percent_in(measure: str) -> float | None:
    """The percent that a measure such as "p75" or "p99.5" names, or None if it names no percentile."""
    return float(measure[1:]) if re.fullmatch(r"p(100|\d{1,2}(\.\d{1,3})?)", measure) else None


def measure_title(measure: str) -> str:
    """Such as "mean", "median" or "75th percentile"."""
    if measure in _MEASURE_TITLES or (percent := percent_in(measure)) is None:
        return _MEASURE_TITLES.get(measure, measure)
    ending = "th" if 10 < percent < 14 else {1.0: "st", 2.0: "nd", 3.0: "rd"}.get(percent % 10, "th")
    return f"{percent:g}{ending} percentile"


def steps_of(path: FigurePath) -> Steps:
    period, rest = split_period(path)
    if period:
        steps = steps_of(rest)
        return steps._replace(names=[(kind, place + len(period)) for kind, place in steps.names])
    if path[:1] == ("costs",) and len(path) > 2 and path[1] in _COSTS_BY:
        kind = "flows" if path[1] == "by_activity" and " → " in path[2] else _COSTS_BY[path[1]]
        return Steps([(kind, 2)], f"costs.{path[1]}", "")
    by_label = path[:1] == ("by",) and len(path) > 2
    names, at = ([("label", 1), ("value", 2)], 3) if by_label else ([], 0)
    groups: tuple[str, ...] = NAMED_SECTIONS
    while at + 1 < len(path) and path[at] in groups:
        names.append((path[at], at + 1))
        at, groups = at + 2, _INNER_SECTIONS
    rest = path[at:]
    if names and names[-1][0] in ("variables", "tallies"):
        rest = ("", *rest)
    elif names and names[-1][0] == "lanes" and rest:
        rest = (f"lanes.{rest[0]}", *rest[1:])
    elif (grouped := ".".join(rest[:2])) in FIGURE_SPECS:
        rest = (grouped, *rest[2:])
    elif rest[:1] == ("cases",):
        rest = rest[1:]
    return Steps(names, *(*rest, "", "")[:2])


def figure_at(statistics: Any, path: FigurePath) -> Any:
    """What a path leads to in the statistics. None if there is no such figure."""
    for step in path:
        statistics = statistics.get(step) if isinstance(statistics, Mapping) else None
    return statistics


def is_service_level(branch: object) -> bool:
    """Whether a branch of the statistics holds the figures of one service level."""
    return isinstance(branch, Mapping) and branch.keys() == {"count", "within", "share"}


def is_of_unit(path: FigurePath) -> bool:
    """Whether a path leads into the figures of one unit of a resource."""
    return "units" in path and any(kind == "units" for kind, _ in steps_of(path).names)


def figure_paths(
    statistics: Mapping[str, Any], start: FigurePath = (), with_units: bool = False
) -> Iterator[FigurePath]:
    """The path of every count, level and tally in the statistics. Those of single units, which are many, on request.

    The periods of the calendar are left out, since each has all the same figures again.
    """
    for key, value in statistics.items():
        if (path := (*start, key)) == ("over",):
            continue
        if not isinstance(value, Mapping) or (path[0] != "costs" and not isinstance(value.get("mean", {}), Mapping)):
            yield path
        elif with_units or not is_of_unit(path):
            yield from figure_paths(value, path, with_units)


def figure_owner(path: FigurePath) -> str:
    """The name of what a figure belongs to, such as "Yard › Heavy › Load"."""
    path = split_period(path)[1]
    steps = (step for step in steps_of(path).names if step[0] not in ("label", "value"))
    names = [{"units": "unit ", "copies": "copy "}.get(kind, "") + path[place] for kind, place in steps]
    owner = " › ".join(names) or ("Costs" if path[:1] == ("costs",) else "Cases")
    return f"{owner} ({path[1]} = {path[2]})" if path[:1] == ("by",) and len(path) > 2 else owner


def figure_words(path: FigurePath) -> str:
    """The name of a figure without its owner, such as "wait, mean" or "wait at 09:00, 90th percentile"."""
    (_, figure, measure), period = steps_of(path), split_period(path)[0]
    name = f"{spec_of(figure).title} {period_phrase(*period[1:]) if period else ''}".strip()
    return ", ".join(filter(None, (name, measure_title(measure))))


def figure_title(path: FigurePath) -> str:
    return ": ".join(filter(None, (figure_owner(path), figure_words(path))))


def figure_unit(model: Model, path: FigurePath) -> str:
    """The unit of a figure: "%" for a share, which the results hold as a fraction; empty if only the user knows."""
    names, figure, measure = steps_of(path)
    kind = next((kind for kind, _ in reversed(names) if kind != "copies"), "cases")
    unit = None if measure in ("count", "unfinished") else spec_of(figure).unit
    if unit == "content":
        return "cases" if kind == "cases" else "units" if kind in ("resources", "allocations") else "tokens"
    named = {"time": model.time_unit, "length": model.length_unit, "share": "%", "money": currency_of(model)}
    return named.get(unit or "", unit or "")


def is_money(path: FigurePath) -> bool:
    _, figure, measure = steps_of(path)
    return spec_of(figure).unit == "money" and measure not in ("count", "unfinished")


def format_figure(path: FigurePath, value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.1%}" if spec_of(steps_of(path).figure).unit == "share" else rounded(value)


def whole_if_possible(number: float) -> int | float:
    """An int if the number is whole, so that it is written as 3 and not as 3.0."""
    return int(number) if abs(number) < 1e15 and number == int(number) else number


def rounded(number: float) -> str:
    """The number as text, to four digits or to a whole number."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"
