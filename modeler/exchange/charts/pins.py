"""Describes the chart of each pin of a dashboard."""

from collections.abc import Sequence
from dataclasses import replace

from modeler.analysis.execution.workers import Workers
from modeler.analysis.results.breakdowns import breakdown_of, measure_breakdowns, number_at
from modeler.analysis.results.headline import headline, is_lower_bound
from modeler.analysis.results.readings import Readings
from modeler.engine.reporting.results import Results
from modeler.engine.simulation import SLICE_SECONDS, Simulation, Status
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.tallies import Tally
from modeler.exchange.charts.breakdown_charts import breakdown_chart
from modeler.exchange.charts.description import Chart, Histogram, Tile
from modeler.exchange.charts.histograms import figure_histogram
from modeler.exchange.charts.histories import closed_hours, figure_history
from modeler.exchange.charts.units import unit_for
from modeler.model.elements.dashboards import BREAKDOWN_SHOWS, Pin
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, figure_title
from modeler.model.model import Model
from modeler.model.snapshot import Snapshot


def charts_of_pins(
    snapshot: Snapshot, pins: Sequence[Pin], results: Results, workers: Workers | None = None
) -> list[Chart]:
    """A chart for each pin. `results` are those of the snapshot's replications, and give the tiles.

    The same replications are run again if a pin is broken down, and the first if one is a history or a histogram.
    Raises `RunError` and `WorkerError`.
    """
    model, workers = snapshot.model, workers or Workers(jobs=1)
    charts: dict[Pin, Chart] = {pin: figure_tile(model, pin.figure, results) for pin in pins if pin.show == "tile"}
    if broken_down := [pin for pin in pins if pin.show in BREAKDOWN_SHOWS]:
        measured = measure_breakdowns(snapshot, [breakdown_of(pin) for pin in broken_down], workers)
        charts |= {pin: breakdown_chart(model, pin, measured) for pin in broken_down}
    if of_one_run := [pin for pin in pins if pin not in charts]:
        which = "replication 1" if results.replications > 1 else ""
        for pin, chart in _of_first_replication(snapshot, of_one_run, workers).items():
            charts[pin] = replace(chart, note=" · ".join(filter(None, (chart.note, which))))
    return [charts[pin] for pin in pins]


def figure_tile(model: Model, figure: FigurePath, results: Results) -> Tile:
    """A figure as one number, with its interval. That of a level or a tally is its mean."""
    shown = headline(results)
    path, value = number_at(shown.statistics, figure)
    unit, at_least = unit_for(model, path, value or 0), is_lower_bound(shown.statistics, path)
    text = unit.format(model, value, figure_at(shown.half_widths, path), at_least)
    others = {words: figure_at(shown.statistics, (*figure, key)) for key, words in (("p90", "90% ≤"), ("max", "max"))}
    details = " · ".join(f"{words} {unit.format(model, each)}" for words, each in others.items() if each is not None)
    return Tile(figure_title(path), text, unit="" if unit.is_money else unit.name, details=details)


def run_histogram(model: Model, readings: Readings, path: FigurePath, now: float) -> Histogram:
    """The histogram of a level or a tally of a run, so far."""
    return figure_histogram(model, path, *readings.distribution(path, now), isinstance(readings.leaf(path), Level))


def _of_first_replication(
    snapshot: Snapshot, pins: Sequence[Pin], workers: Workers, drain_ends: int | None = None
) -> dict[Pin, Chart]:
    model = snapshot.model
    with Simulation(snapshot, charted=True, drain_ends=drain_ends) as simulation:
        readings = Readings(simulation, [pin.figure for pin in pins if pin.show == "time"])
        while (status := simulation.advance(until=readings.due, seconds=SLICE_SECONDS)) is not Status.FINISHED:
            if status is Status.RESTING:
                readings.sample()
            workers.progress(None)
        if (drain_ends := simulation.drain_overran) is not None:
            return _of_first_replication(snapshot, pins, workers, drain_ends)
        now, charts = simulation.time, dict[Pin, Chart]()
        for pin in pins:
            if pin.show == "time":
                closed = closed_hours(model) if pin.skips_closed else ()
                charts[pin] = figure_history(model, readings, [pin.figure], now, closed=closed)
            elif not isinstance(readings.leaf(pin.figure), Tally):
                charts[pin] = run_histogram(model, readings, pin.figure, now)
        if of_tallies := [pin for pin in pins if pin not in charts]:
            # As in the headline: with the cases that were open at the end, and without those of the warm-up.
            simulation.run(lambda _: workers.progress(None))
            for pin in of_tallies:
                readings.leaf(pin.figure).period.is_exclusive = True
                charts[pin] = run_histogram(model, readings, pin.figure, now)
        return charts
