"""The parts that explain the answer: lanes, times, resources, the diagram and the tables."""

from collections.abc import Iterator

from modeler.analysis.results.overview import overviews, rows_of_states
from modeler.diagram.rendering.renderer import CASE_PART_INKS, STATE_INKS
from modeler.diagram.rendering.svg import to_svg
from modeler.engine.reporting.waits import first_listed
from modeler.exchange.charts.description import Series, StackedBars
from modeler.exchange.reports.content.figures import MOST_BARS, Row, bar_chart, cell_of, largest, value_of
from modeler.exchange.reports.document import Cell, Diagram, Item, Paragraph, Table
from modeler.exchange.reports.figure import Figure
from modeler.exchange.reports.report import Report
from modeler.model.elements.blocks import Acquire, Activity
from modeler.model.figure_specs import STATE_TITLES, spec_of
from modeler.model.figures import figure_at
from modeler.model.plain_words import in_own_words

_MOST_ROWS, _MOST_WAITS = 200, 6


def _rows(report: Report, section: str, *figure: str) -> list[Row]:
    return largest(report, [(name, (section, name, *figure)) for name in report.shown.statistics.get(section, ())])


def _delays(report: Report) -> str:
    """A note on the steps that take time but nobody's effort, in a model whose other steps need resources."""
    steps = [block for block in report.model.blocks if isinstance(block, Activity) and block.duration]
    names = [f'"{each.name}"' for each in steps if not each.resources and each.capacity is None]
    is_needed = names and len(names) < len(steps) and not any(isinstance(each, Acquire) for each in report.model.blocks)
    return f"work includes the delay at {first_listed(names, 2)}" if is_needed else ""


def lane_items(report: Report) -> Iterator[Item]:
    names = list(report.shown.statistics.get("lanes", ()))
    rows: list[Row] = [(name, ("lanes", name, "wait")) for name in names]
    yield from bar_chart(
        report, "Work and waiting, in all", rows, measures=(("Work", "work"), ("Waiting", "wait")), note=_delays(report)
    )
    headings = {"visits": "Visits", "work": "Work", "wait": "Waiting"}
    headings |= {"cost": "Cost"} if _rows(report, "lanes", "cost") else {}
    cells = [[Cell(name), *(cell_of(report, ("lanes", name, key)) for key in headings)] for name in names]
    if cells:
        yield Table("", ["Lane", *headings.values()], cells)


def time_items(report: Report) -> Iterator[Item]:
    parts: list[Row] = [(spec_of(key).title.capitalize(), ("cases", key, "mean")) for key in CASE_PART_INKS]
    inactive = "inactive: closed hours and breaks" if value_of(report, ("cases", "inactive", "mean")) else ""
    note = " · ".join(filter(None, (_delays(report), inactive)))
    title = in_own_words(report.model, "The mean cycle time of a case")
    yield from bar_chart(report, title, [row for row in parts if value_of(report, row[1])], note=note)
    waits, measures = _rows(report, "blocks", "wait", "mean"), (("Mean", "mean"), ("90th percentile", "p90"))
    yield from bar_chart(report, "The longest waits", waits[:_MOST_WAITS], measures=measures)


def _in_open_hours(report: Report, rows: list[Row]) -> str:
    """A note on the resources whose utilization is also of hours in which they cannot work."""
    idle = ((name, figure_at(report.shown.statistics, (*path[:-1], "states_when_open", "idle"))) for name, path in rows)
    told = [f"{name} {share:.0%}" for name, share in idle if share is not None]
    return f"of all time on shift, closed hours included; idle while open: {', '.join(told[:4])}" if told else ""


def resource_items(report: Report) -> Iterator[Item]:
    used = _rows(report, "resources", "utilization")
    yield from bar_chart(report, "Utilization", used, "resource", note=_in_open_hours(report, used[:MOST_BARS]))
    yield from bar_chart(report, "Mean wait for it", _rows(report, "resources", "request_staytime", "mean"), "waiting")
    pools = sorted(
        rows_of_states(report.shown.statistics), key=lambda row: value_of(report, (*row[1], "states", "idle"))
    )
    if shown := pools[:MOST_BARS]:
        series = [
            Series(
                title.capitalize(),
                [100 * value_of(report, (*path, "states", key)) for _, path in shown],
                ink=STATE_INKS[key],
            )
            for key, title in STATE_TITLES.items()
        ]
        note = f"the {MOST_BARS} busiest of {len(pools):,}" if pools[MOST_BARS:] else ""
        yield Figure(StackedBars("Where their time goes", [name for name, _ in shown], series, unit="%", note=note))


def diagram_items(report: Report) -> Iterator[Item]:
    for page in (None, *(process.name for process in report.model.processes)):
        yield Diagram(page or "", to_svg(report.model, page))


def table_items(report: Report) -> Iterator[Item]:
    text = (
        "Times, waits, service levels and the cost of a case cover every case that began in the measured period, each"
        " run to its end. Counts, totals and averages over time stop where the run does. 90% and 95% are percentiles."
    )
    yield Paragraph(in_own_words(report.model, text), "note")
    of_whole_run = {name: figures for name, figures in report.shown.statistics.items() if name != "over"}
    for title, headings, rows in (each.in_own_words(report.model) for each in overviews(report.model, of_whole_run)):
        cells = [[Cell(name), *(cell_of(report, path) for path in paths)] for name, paths in rows[:_MOST_ROWS]]
        yield Table(title, ["", *headings], cells)
        if rows[_MOST_ROWS:]:
            yield Paragraph(f"And {len(rows) - _MOST_ROWS:,} more, which the workbook has.", "note")
