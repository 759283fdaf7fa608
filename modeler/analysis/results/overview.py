"""The main figures of a run, chosen and arranged as tables. The terminal and the reports show the same."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from modeler.analysis.experiments.comparison import Estimate
from modeler.analysis.results import wording
from modeler.analysis.results.breakdowns import Breakdown, periods_of
from modeler.analysis.results.headline import is_lower_bound
from modeler.engine.reporting.results import Results
from modeler.model.calendar_periods import PERIOD_TITLES, CalendarPeriod, period_name
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import FIGURE_SPECS, Column, spec_of
from modeler.model.figures import figure_at, figure_unit, figure_words, format_figure, is_money
from modeler.model.model import Model
from modeler.model.natural_order import natural_key
from modeler.model.plain_words import in_own_words
from modeler.model.pulling import vehicle_blocks

_TALLY = {"Count": "count", "Mean": "mean", "Min": "min", "Median": "p50", "90%": "p90", "95%": "p95", "Max": "max"}
_LEVEL = {"Mean": "mean", "Min": "min", "Max": "max", "At end": "current"}
_MEASURES = {
    "Cases": _TALLY,
    "Tallies": _TALLY,
    "Variables": _LEVEL,
    **{title: {"Amount": ""} for title in ("Costs", "Costs by activity", "Costs by lane")},
}
"""The columns of the tables in which each row is one tally, level or number."""
_MOST_BY_PERIOD = 3
_AS_WAIT = {"waiting": "content", "wait": "staytime"}
"""The figures that fill the columns of waits for a block where all of a stay is a wait."""

Row = tuple[str, FigurePath]


class Overview(NamedTuple):
    """One table of a run's main figures, whose cells are paths into the statistics."""

    title: str
    headings: list[str]
    rows: list[tuple[str, list[FigurePath]]]
    """Each row's name, and a figure's path for each heading."""

    def in_own_words(self, model: Model) -> "Overview":
        """With the model's word for a case, in the title and in those rows that no user named."""
        rows = [(in_own_words(model, name), paths) for name, paths in self.rows] if self.title == "Costs" else self.rows
        return Overview(in_own_words(model, self.title), self.headings, rows)


def overviews(model: Model, statistics: dict[str, Any]) -> Iterator[Overview]:
    """The tables of main figures for these statistics, without empty tables and columns."""
    only_wait = {("blocks", block.name) for block in model.blocks if block.stay_is_wait}
    for title, rows in _sections(model, statistics):
        shown: dict[str, list[FigurePath]] = {}
        for key, column in _columns(title):
            steps = [*filter(None, (*key.removeprefix("lanes.").split("."), column.measure))]
            of_stay = [_AS_WAIT.get(step, step) for step in steps]
            paths = [(*path, *(of_stay if path in only_wait else steps)) for _, path in rows]
            values = [figure_at(statistics, path) for path in paths]
            if any(values) if column.is_optional else any(value is not None for value in values):
                shown[column.heading] = paths
        if rows:
            cells = [(name, [paths[index] for paths in shown.values()]) for index, (name, _) in enumerate(rows)]
            yield Overview(title, list(shown), cells)
    for kind in PERIOD_TITLES:
        if kind in statistics.get("over", ()):
            yield from _by_period(statistics, kind)


def _by_period(statistics: dict[str, Any], kind: CalendarPeriod) -> Iterator[Overview]:
    """Tables with a row for each period in which anything happens: of the cases, the longest waits and the busiest."""

    def largest(section: str, *figure: str) -> list[Row]:
        rows = [(name, (*path, *figure)) for name, path in _rows(statistics, f"{section}.*")]
        rows = [row for row in rows if figure_at(statistics, row[1])]
        return sorted(rows, key=lambda row: -figure_at(statistics, row[1]))[:_MOST_BY_PERIOD]

    of_cases = {
        "Created": ("cases", "created"),
        "Finished": ("cases", "finished"),
        "Mean cycle time": ("cases", "cycle_time", "mean"),
        "90% cycle time": ("cases", "cycle_time", "p90"),
        "Mean under way": ("cases", "content", "mean"),
    }
    levels = [(name, (*path, "share")) for name, path in _rows(statistics, "service_levels.*")[:_MOST_BY_PERIOD]]
    waits = [
        (f"{name}, {words}", (*path[:-1], measure))
        for name, path in largest("blocks", "wait", "mean")
        for words, measure in (("mean", "mean"), ("90%", "p90"))
    ]
    for title, columns in (
        ("Cases", list(of_cases.items())),
        ("Service levels", levels),
        ("Waits", waits),
        ("Utilization", largest("resources", "utilization")),
    ):
        breakdowns = [Breakdown(path, kind) for _, path in columns]
        used = {key for each in breakdowns for key in periods_of(statistics, each)}
        keys = sorted(used, key=natural_key)
        rows = [(period_name(kind, key), [each.path(key) for each in breakdowns]) for key in keys]
        if rows:
            yield Overview(f"{title} by {PERIOD_TITLES[kind]}", [heading for heading, _ in columns], rows)


def rows_of_states(statistics: dict[str, Any]) -> list[Row]:
    """The name and path of each pool with states. Empty if all only process or are idle, which utilization tells."""
    rows = _rows(statistics, "resources.*", "resources.*.allocations.*")
    states = {row: figure_at(statistics, (*row[1], "states")) or {} for row in rows}
    seen = {state for shares in states.values() for state, share in shares.items() if share}
    return [row for row in rows if any(states[row].values())] if seen - {"processing", "idle"} else []


def rows_of_costs(statistics: dict[str, Any], breakdown: str) -> list[Row]:
    """The name and path of each cost "by_activity" or "by_lane" that is not 0, the largest first."""
    rows = [row for row in _rows(statistics, f"costs.{breakdown}.*") if figure_at(statistics, row[1])]
    rows.sort(key=lambda row: -figure_at(statistics, row[1]))
    total, rest = (figure_at(statistics, ("costs", key)) or 0 for key in ("total", "unassigned"))
    if rows and breakdown == "by_activity" and abs(rest) > 1e-9 * abs(total):
        rows.append((spec_of("costs.unassigned").title.capitalize(), ("costs", "unassigned")))
    return rows


def format_estimate(model: Model, results: Results, path: FigurePath) -> str:
    """A figure as text, with its half-width if it has one."""
    mean, half_width = figure_at(results.statistics, path), figure_at(results.half_widths, path)
    at_least = is_lower_bound(results.statistics, path) and path[-1] != "stdev"
    if is_money(path):
        return wording.format_cost(model, Estimate(mean, half_width, results.replications, at_least))
    if figure_unit(model, path) == model.time_unit:
        return wording.format_time(model, path, Estimate(mean, half_width, results.replications, at_least))
    if at_least:
        return f"at least {format_figure(path, mean)}"
    if not half_width:
        return format_figure(path, mean)
    unit = "%" if format_figure(path, mean).endswith("%") else ""
    return (
        wording.format_estimate(Estimate(mean, half_width, results.replications), unit).replace(" ±", f"{unit} ±")
        + unit
    )


def _under(statistics: dict[str, Any], *pattern: str) -> list[FigurePath]:
    """The paths that there are of this form, in which "*" is any name."""
    paths: list[FigurePath] = [()]
    for step in pattern:
        paths = [(*path, name) for path in paths for name in figure_at(statistics, path) if step in ("*", name)]
    return paths


def _columns(table: str) -> list[tuple[str, Column]]:
    """Each column of a table, after the key of its figure. The key is empty where the row is the figure."""
    if table in _MEASURES:
        return [("", Column(heading, (table,), measure)) for heading, measure in _MEASURES[table].items()]
    return [(spec.key, column) for spec in FIGURE_SPECS.values() for column in spec.columns if table in column.tables]


def _rows(statistics: dict[str, Any], *patterns: str, name: str = "") -> list[Row]:
    """A row for each path of these forms. It is named after what stands for each "*", by the format `name` if given."""
    found = []
    for steps in (pattern.split(".") for pattern in patterns):
        for path in _under(statistics, *steps):
            names = [part for part, step in zip(path, steps, strict=True) if step == "*"]
            found.append((name.format(*names) if name else " › ".join(names), path))
    return found


def _sections(model: Model, statistics: dict[str, Any]) -> Iterator[tuple[str, list[Row]]]:
    rows = partial(_rows, statistics)
    times = [
        ((figure_words(path) if is_money(path) else name.replace("_", " ")).capitalize(), path)
        for name, path in rows("cases.*")
        if figure_at(statistics, (*path, "count"))
    ]
    uncounted = vehicle_blocks(model)
    sinks = [row for row in rows("blocks.*.cycle_time", name="Cycle time to {}") if row[1][1] not in uncounted]
    by_label = rows("by.*.*.cases.cycle_time", name="Cycle time, {} = {}")
    nonzero_times = [row for row in times if figure_at(statistics, (*row[1], "max"))]
    by_source = rows("blocks.*.cases.cycle_time", name="Cycle time from {}")
    yield "Cases", (by_source or nonzero_times) + (sinks if len(sinks) > 1 else []) + by_label
    yield "Blocks", rows("blocks.*", "flows.*")
    yield "Conveyors", [(name, path[:-1]) for name, path in rows("blocks.*.occupied")]
    yield "Zones", rows("zones.*", "zones.*.subsets.*", "zones.*.subsets.*.partitions.*")
    yield "Calculations", rows("zones.*.subsets.*.calculations.*")
    yield "Resources", rows("resources.*", "resources.*.allocations.*")
    yield "Resource states", rows_of_states(statistics)
    yield "Lanes", rows("lanes.*")
    yield "Materials", rows("materials.*")
    totals = rows("costs.total", "costs.wages", *(() if by_source else ("costs.per_case", "costs.per_good_case")))
    yield "Costs", [(figure_words(path).capitalize(), path) for _, path in totals if figure_at(statistics, path)]
    yield "Costs by activity", rows_of_costs(statistics, "by_activity")
    yield "Costs by lane", rows_of_costs(statistics, "by_lane")
    yield "Tallies", rows("tallies.*") + rows("by.*.*.tallies.*", name="{2}, {0} = {1}")
    yield "Service levels", rows("service_levels.*") + rows("by.*.*.service_levels.*", name="{2}, {0} = {1}")
    yield "Variables", rows("variables.*")
