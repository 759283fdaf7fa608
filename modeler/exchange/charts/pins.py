"""Describes the chart of each pin of a dashboard."""

from collections.abc import Sequence
from dataclasses import replace

from modeler.analysis.execution.workers import Workers
from modeler.analysis.results.breakdowns import breakdown_of, measure_breakdowns
from modeler.analysis.results.readings import Readings
from modeler.engine.reporting.results import Results
from modeler.engine.simulation import SLICE_SECONDS, Simulation, Status
from modeler.engine.statistics.tallies import Tally
from modeler.exchange.charts.breakdown_charts import breakdown_chart
from modeler.exchange.charts.description import Chart
from modeler.exchange.charts.histograms import run_histogram
from modeler.exchange.charts.histories import closed_hours, figure_history
from modeler.exchange.charts.tiles import figure_tile
from modeler.model.elements.dashboards import BREAKDOWN_SHOWS, Pin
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
