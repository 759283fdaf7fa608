"""`modeler fit`."""

import re
import sys
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from modeler.atomic_write import write_atomically
from modeler.cli.options.output_files import check_outputs
from modeler.cli.options.table_reading import Dates, Decimal, Encoding, HourClock, SheetName, TotalRows
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.printing import print_json
from modeler.model.model import SECONDS_PER, TimeUnit
from modeler.tables.errors import TableError
from modeler.tables.sheet import Durations, read_sheet
from modeler.tables.units import bracketed_unit, time_unit_named

if TYPE_CHECKING:
    from modeler.analysis.fitting.plots import Histogram

_BAR_WIDTH = 48


def command(
    file: Annotated[Path, typer.Argument(help="Observations, as CSV or XLSX.", metavar="FILE")],
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="Needed if several hold numbers.")] = None,
    gaps: Annotated[bool, typer.Option("--gaps", help="Fit the gaps between the values, as for dates.")] = False,
    unit: Annotated[
        TimeUnit | None,
        typer.Option(
            help="What dates, times such as 0:12:30 and numbers with a unit are fitted in. By default minutes."
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw the best fit's histogram and Q-Q plot.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the ranking as JSON.")] = False,
    sheet: SheetName = None,
    dates: Dates = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    totals: TotalRows = None,
    date_column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The dates that go with times of day. Empty for none.")
    ] = None,
    clock: Annotated[
        Literal["same_day", "next_day"] | None, typer.Option(help="For a time of day that is before the one above it.")
    ] = None,
    hours: HourClock = None,
    durations: Annotated[Durations | None, typer.Option(help="What a length of time such as 4:30 is in.")] = None,
    frequency: Annotated[
        str | None, typer.Option(metavar="HEADING", help="How often each value was observed. Empty for none.")
    ] = None,
) -> None:
    """Rank distributions by how well they fit observed values, each with an expression ready to use."""
    import numpy as np

    from modeler.analysis.fitting.plots import histogram
    from modeler.analysis.fitting.ranking import MOST_SHOWN, POOR_ADVICE, FitError, rank_fits
    from modeler.analysis.fitting.samples import holds_numbers, likely_headings, observations_in
    from modeler.exchange.charts.fits import fit_picture

    if plot and plot.suffix.lower() != ".svg":
        raise InputError(f"--plot {plot}: the name must end in .svg.")
    check_outputs([plot], file)
    table = read_sheet(file, sheet, dates, decimal, [column] if column else [], encoding, totals)
    table = replace(table, hours=hours, durations=durations)
    heading, *others = [table.require(column)] if column else likely_headings(table)
    if others:
        raise InputError(f"{file.name}: choose a column with --column: {', '.join([heading, *others])}.")
    stated = table.time_unit(heading) if holds_numbers(table, heading) else None
    is_converted = unit or bracketed_unit(heading) or time_unit_named(table.units.get(heading, ""))
    length = timedelta(seconds=SECONDS_PER[unit or "minutes"])
    numbers_in = stated if is_converted else None
    try:
        observed = observations_in(table, heading, length, gaps, numbers_in, clock, date_column, frequency)
    except TableError as error:
        raise InputError(re.sub(r'"(durations|frequency)"(?=,| to)', r"--\1", str(error))) from None
    for note in table.notes:
        option = f" Change that with --{note.setting.replace('_', '-')}." if note.is_guess and note.setting else ""
        print(f"note: {note.text}{option}", file=sys.stderr)
    values = np.array(observed.values)
    try:
        fits = rank_fits(values)[:MOST_SHOWN]
    except FitError as error:
        raise InputError(f'{file.name}, column "{heading}": {error}') from None
    if plot:
        write_atomically(plot, fit_picture(values, fits[0]).encode())
    if as_json:
        keys = ("name", "expression", "verdict", "distance", "score", "mean")
        print_json([{key: getattr(fit, key) for key in keys} for fit in fits])
        return
    times_in = stated if holds_numbers(table, heading) and not (stated and is_converted) else unit or "minutes"
    print(observed.summary + fits[0].rounding + (f" Times are in {times_in}." if times_in else ""))
    print(f"\n{'Distribution':<26}{'Fit':<6}{'Distance':>8}{'Mean':>10}  Expression")
    for fit in fits:
        print(f"{fit.name:<26}{fit.verdict:<6}{fit.distance:>8.3f}{fit.mean:>10.4g}  {fit.expression}")
    _print_histogram(histogram(values, fits[0], 12))
    print(f"\n{POOR_ADVICE}" if fits[0].verdict == "poor" else f"\nUse: {fits[0].expression}")


def _print_histogram(counts: "Histogram") -> None:
    print(f"\n{'From':>10}  Observed (#) and expected of the best fit (|)")
    scale = _BAR_WIDTH / max(*counts.observed, *counts.expected)
    for edge, observed, expected in zip(*counts, strict=False):
        bar, mark = ("#" * round(observed * scale)).ljust(_BAR_WIDTH + 1), round(expected * scale)
        print(f"{edge:>10.4g}  {bar[:mark]}|{bar[mark + 1 :]}".rstrip())
