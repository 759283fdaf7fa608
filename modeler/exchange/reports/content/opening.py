"""What a manager asks first: the answer, the service levels and the cost."""

from collections.abc import Iterator
from math import isnan

from modeler.analysis.results.findings import cost_per_case, findings
from modeler.analysis.results.key_figures import KeyFigure, key_figures, wait_at
from modeler.analysis.results.overview import format_estimate, rows_of_costs
from modeler.engine.reporting.waits import listed
from modeler.exchange.reports.content.figures import bar_chart, cell_of, largest, value_of
from modeler.exchange.reports.content.scenarios import verdict
from modeler.exchange.reports.document import Cell, Item, Paragraph, Table, Tile, Tiles
from modeler.exchange.reports.report import Report
from modeler.model.elements.blocks import Block, Sink
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.fields import FigurePath
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.plain_words import case_word, format_duration

_MOST_TILES, _MOST_SINKS, _MOST_SERVICE_LEVELS = 8, 4, 2
_COST_PARTS = {"wages": "all wages come to", "overtime": "overtime is paid", "repairs": "repairs and maintenance cost"}


def answer_items(report: Report) -> Iterator[Item]:
    model, found = report.model, findings(report.expanded or report.model, report.results)
    if report.comparison:
        yield Paragraph(verdict(model, report.comparison), "lead")
        yield Paragraph(f"As things are ({report.comparison.scenarios[0].name})", "heading")
    yield Tiles([_tile(report, figure) for figure in _tile_figures(report)])
    left_out = [each for each in found if each.kind == "sink"][_MOST_SINKS:]
    for finding in (each for each in found if each not in left_out):
        yield Paragraph(finding.text, "warning" if finding.warns or finding.kind == "replication" else "point")


def _tile_figures(report: Report) -> list[KeyFigure]:
    """The key figures, of which service levels cannot crowd out the cost."""
    figures = [each for each in key_figures(report.model, report.results) if each.value(report.shown) is not None]
    shares = [each for each in figures if each.kind == "share"]
    counts = [each for each in figures if each.kind == "count"]
    return [each for each in figures if each not in (*shares[_MOST_SERVICE_LEVELS:], *counts[1:])][:_MOST_TILES]


def _tile(report: Report, figure: KeyFigure) -> Tile:
    text = figure.format(report.model, figure.value(report.shown) or 0)
    if figure.is_lower_bound(report.shown):
        return Tile(figure.title, f"≥ {text}", f"some {case_word(report.model, 2)} cannot end")
    estimate = "" if figure.paths[1:] else format_estimate(report.model, report.shown, figure.paths[0])
    return Tile(figure.title, text, "".join(estimate.partition("±")[1:]))


def service_level_items(report: Report) -> Iterator[Item]:
    model, rows, bars = report.model, [], []
    for level in model.service_levels:
        path, times = ("service_levels", level.name), _measured(model, level)
        cells = [cell_of(report, each) for each in ((*path, "share"), (*path, "count"), (*times, "p90"))]
        cells[-1] = cells[-1]._replace(remark="by the clock, closed hours included" if level.schedule else "")
        rows.append([Cell(level.name, _target(model, level)), *cells])
        bars.append((level.name, (*path, "share")))
    yield from bar_chart(report, "Share that meets the target", bars, "success")
    yield Table("", ["Service level", "Meet the target", "Measured", "90th percentile"], rows)


def _measured(model: Model, level: ServiceLevel) -> FigurePath:
    element = model.by_name.get(level.of)
    if isinstance(element, Sink):
        return "blocks", level.of, "cycle_time"
    return wait_at(element) if isinstance(element, Block) else ("tallies", level.of)


def _target(model: Model, level: ServiceLevel) -> str:
    key, limit = _measured(model, level)[-1], fixed(model, level.within)
    if key == level.of:
        return f"{level.of} at most {level.within}"
    is_plain = not isnan(limit) and not level.schedule
    within = format_duration(model, limit) if is_plain else level.within
    hours = f", counting only {level.schedule}" if level.schedule else ""
    return f"{'Cycle time to' if key == 'cycle_time' else 'Wait at'} {level.of} within {within}{hours}"


def cost_items(report: Report) -> Iterator[Item]:
    model, statistics = report.model, report.shown.statistics

    def of_resources(key: str) -> list[tuple[str, tuple[str, ...]]]:
        return largest(report, [(name, ("resources", name, key)) for name in statistics["resources"]])

    length = format_duration(model, max(report.results.end_time - model.run.warmup, 0))
    if value_of(report, ("costs", "total")):
        total = format_estimate(model, report.shown, ("costs", "total"))
        each = cost_per_case(model, report.shown, lambda key: format_estimate(model, report.shown, ("costs", key)))
        text = f"The {length} cost {total}{each}"
        yield Paragraph(f"{text}.{'' if of_resources('overtime') else ' There is no overtime.'}", "lead")
        parts = [(key, words) for key, words in _COST_PARTS.items() if value_of(report, ("costs", key))]
        if told := [f"{words} {format_estimate(model, report.shown, ('costs', key))}" for key, words in parts]:
            yield Paragraph(f"Of that, {listed(told)}.")
    elif not of_resources("overtime"):
        yield Paragraph("There is no overtime.", "lead")
    yield from bar_chart(report, "Wages", of_resources("wages"), "material")
    yield from bar_chart(report, f"Overtime in the {length}, over all units", of_resources("overtime"), "resource")
    activities = largest(report, rows_of_costs(statistics, "by_activity"))
    has_rest = any(path == ("costs", "unassigned") for _, path in activities)
    note = "outside activities: wages for idle time, extra pay for overtime, repairs and orders" if has_rest else ""
    yield from bar_chart(report, "Cost by activity", activities, "material", note=note)
