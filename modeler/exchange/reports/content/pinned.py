"""The parts that are made of pins: dashboards, and the figures by the calendar, by a label and over time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast, get_args

from msgspec import structs

from modeler.analysis.results.key_figures import longest_waits, wait_at
from modeler.engine.reporting.results import Results
from modeler.exchange.charts import description
from modeler.exchange.charts.description import Bars, Chart, Series
from modeler.exchange.reports.document import Cell, Item, Paragraph, Table, Tile, Tiles, unbroken
from modeler.exchange.reports.figure import Figure
from modeler.exchange.reports.report import Report
from modeler.model.calendar_periods import CalendarPeriod
from modeler.model.elements.blocks import Block
from modeler.model.elements.dashboards import Pin, Show
from modeler.model.elements.report_plan import ReportPart
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, steps_of
from modeler.model.model import SECONDS_PER, Model, TimeUnit
from modeler.model.plain_words import in_own_words

_CYCLE_TIME = ("cases", "cycle_time")
_MEASURES = {"mean": "Mean", "p90": "90th percentile"}
_TITLES = {"cycle_time": "Cycle time", "created": "Cases that arrive", "content": "Cases under way"}
_MOST_WAITS = 2


def pins_of(model: Model, shown: Results, part: ReportPart) -> list[Pin]:
    """The pins whose charts a part needs. Those of a figure that the run does not have are left out."""
    if part.kind == "dashboard":
        pins = [pin for each in model.dashboards if each.name == part.dashboard for pin in each.pins]
        return [pin for pin in pins if _exists(shown, pin.figure)]
    if part.kind == "times":
        return [Pin(figure=_CYCLE_TIME, show="histogram"), Pin(figure=("cases", "content"), skips_closed=True)]
    over = cast(CalendarPeriod, part.kind) if part.kind in get_args(CalendarPeriod) else None
    if not over and part.kind != "label":
        return []
    show: Show = "heat_map" if over == "weekday_hour" else "bars"
    waits = [wait for wait in _watched_waits(model, shown) if over or wait[-1] == "wait"]  # Stays have no groups.
    times = [*waits[:_MOST_WAITS], _CYCLE_TIME]
    measures = ("p90",) if show == "heat_map" else _MEASURES
    figures: list[FigurePath] = [(*path, measure) for path in times for measure in measures]
    figures += [("cases", "created")] if over else []
    figures += [] if over else [("service_levels", level.name, "share") for level in model.service_levels]
    return [Pin(figure=figure, show=show, over=over, by=part.label) for figure in figures]


def _watched_waits(model: Model, shown: Results) -> list[FigurePath]:
    """The waits that matter most: those that the author measures or pinned, and then the longest."""
    figures = [each.figure for each in model.responses] + [pin.figure for each in model.dashboards for pin in each.pins]
    at_blocks = {wait_at(block) for block in model.blocks}
    measured = (model.by_name.get(level.of) for level in model.service_levels)
    waits = [wait_at(block) for block in measured if isinstance(block, Block)]
    waits += [figure[:3] for figure in figures if figure[:3] in at_blocks]
    waited = (wait for wait in waits if figure_at(shown.statistics, (*wait, "mean")))
    return list(dict.fromkeys((*waited, *longest_waits(model, shown))))


def _exists(shown: Results, figure: FigurePath) -> bool:
    """Whether the owner of a figure is there. The figure itself may be one of a period, or any percentile."""
    owners = [place for kind, place in steps_of(figure).names if figure[0] != "over" and kind != "partitions"]
    return bool(figure) and (
        figure[0] == "over" or figure_at(shown.statistics, figure[: max(owners, default=0) + 1]) is not None
    )


def pinned_items(report: Report, part: ReportPart) -> Iterator[Item]:
    pins = pins_of(report.model, report.shown, part)
    charts = {pin: _with_whole_note(report, report.charts[pin]) for pin in pins}
    if part.kind != "dashboard":
        charts = _as_chosen_by_us(report.model, charts)
        yield from _peak(charts)
    if tiles := [_tile(chart) for chart in charts.values() if isinstance(chart, description.Tile)]:
        yield Tiles(tiles)
    for chart in charts.values():
        if isinstance(chart, description.Table):
            yield from _table(chart)
        elif not isinstance(chart, description.Tile):
            yield Figure(chart)


def _with_whole_note(report: Report, chart: Chart) -> Chart:
    which = f"only replication 1 of {report.results.replications:,}"
    return replace(chart, note=in_own_words(report.model, chart.note).replace("replication 1", which))


def _plain_title(model: Model, pin: Pin, has_both_measures: bool) -> str:
    """The title of a chart that the report chose. That of its part says what it is broken down by."""
    section, name = pin.figure[:2]
    if section == "service_levels":
        return f"{name}: share that meets the target"
    title = f"Wait at {name}" if section == "blocks" else in_own_words(model, _TITLES[name])
    measure = None if has_both_measures else _MEASURES.get(pin.figure[-1])
    return f"{title}, {measure.lower()}" if measure else title


def _as_chosen_by_us(model: Model, charts: dict[Pin, Chart]) -> dict[Pin, Chart]:
    """Gives plain titles, and puts the mean and the 90th percentile of a time in one chart."""
    found: dict[Pin, Chart] = {}
    for pin, chart in charts.items():
        of_mean = structs.replace(pin, figure=(*pin.figure[:-1], "mean"))
        mean = found.get(of_mean)
        if isinstance(mean, Bars) and isinstance(chart, Bars) and mean.categories == chart.categories:
            both = (_rescaled(mean, chart.unit), chart.series[0])
            series = [each._replace(name=name) for name, each in zip(_MEASURES.values(), both, strict=True)]
            found[of_mean] = replace(chart, title=_plain_title(model, pin, True), series=series)
        else:
            found[pin] = replace(chart, title=_plain_title(model, pin, False))
    return found


def _rescaled(chart: Bars, unit: str) -> Series:
    """The series of a chart of times, in another unit."""
    if chart.unit == unit:
        return chart.series[0]
    factor = SECONDS_PER[cast(TimeUnit, chart.unit)] / SECONDS_PER[cast(TimeUnit, unit)]
    values, half_widths = ([each and each * factor for each in numbers] for numbers in chart.series[0][1:3])
    return Series("", values, half_widths)


def _peak(charts: dict[Pin, Chart]) -> Iterator[Paragraph]:
    """Says where the 90th percentile in the first chart of a wait differs most clearly, if more than by chance."""
    pin, chart = next(iter(charts.items()), (None, None))
    if pin and pin.figure[0] == "blocks" and isinstance(chart, Bars) and len(chart.series) == len(_MEASURES):
        series, subject = chart.series[-1], f"The 90th percentile of the wait at {pin.figure[1]}"
        values = {at: value for at, value in enumerate(series.values) if value is not None}
        if len(values) < 2 or not any(values.values()):
            return

        def told(at: int) -> str:
            where = f"{pin.by} = {chart.categories[at]}" if pin.by else chart.categories[at]
            return f"{series.text(at)} {chart.unit} for {where}"

        high = max(values, key=lambda at: values[at] - series.half_width(at))
        low = min(values, key=lambda at: values[at] + series.half_width(at))
        if values[high] - series.half_width(high) > values[low] + series.half_width(low):
            yield Paragraph(f"{subject} is {told(high)}, against {told(low)}.")
        else:
            yield Paragraph(f"{subject} shows no clear difference.")


def _tile(chart: description.Tile) -> Tile:
    value, sign, spread = chart.text.partition(" ±")
    unit = "%" if chart.unit == "%" and sign else "" if chart.unit == "%" else f" {chart.unit}"
    remarks: Sequence[str] = (f"±{spread}" if sign else "", chart.details)
    return Tile(chart.title, f"{value}{unit}".strip() if value else "–", " · ".join(filter(None, remarks)))


def _table(chart: description.Table) -> Iterator[Item]:
    rows = [
        [Cell(name), *(Cell(unbroken(each.text(at))) for each in chart.series)]
        for at, name in enumerate(chart.categories)
    ]
    if rows:
        yield Table(chart.title, [chart.heading, *(each.name or "Value" for each in chart.series)], rows)
        yield Paragraph(chart.caption, "note")
