"""The figures that people are shown: times and costs of all cases, beside the counts and averages of the end time."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from modeler.engine.reporting.results import Results
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at


def headline(results: Results) -> Results:
    """The results with each tally and service level replaced by that of all cases, where the run has those."""
    if (whole := results.all_cases) is None:
        return results
    statistics = _overlaid(results.statistics, whole.statistics, whole.statistics)
    half_widths = _overlaid(results.half_widths or {}, whole.half_widths, whole.statistics)
    return replace(results, statistics=statistics, half_widths=half_widths)


def _overlaid(
    tree: Mapping[str, Any], other: Mapping[str, Any], values: Mapping[str, Any], is_recorded: bool = False
) -> dict[str, Any]:
    """A Record block's tally stays as it is if it has nothing of the measured cases, as where cases never end."""
    found = dict(tree)
    for name, branch in values.items():
        if not isinstance(branch.get("count"), int | float):
            found[name] = _overlaid(tree.get(name) or {}, other[name], branch, name == "tallies")
        elif branch["count"] or not is_recorded or name not in tree:
            found[name] = other[name]
    return found


def is_lower_bound(statistics: Mapping[str, Any], path: FigurePath) -> bool:
    """Whether a number of the headline's statistics rests on cases that could not end."""
    is_of_tally = isinstance(figure_at(statistics, (*path[:-1], "p50")), int | float)
    return (
        is_of_tally
        and path[-1] not in ("count", "unfinished")
        and bool(figure_at(statistics, (*path[:-1], "unfinished")))
    )
