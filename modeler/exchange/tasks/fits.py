"""Fits distributions to a column, for the fitting dialog."""

from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from modeler.diagram.rendering.colours import Colours
from modeler.exchange.tasks.previews import Preview, open_preview
from modeler.model.elements.base import ReadAs
from modeler.model.fields import Point
from modeler.model.figures import rounded
from modeler.tables.errors import TableError


class FitShown(NamedTuple):
    """One fit as the fitting dialog shows it: its figures as text, and its plots as SVG."""

    name: str
    verdict: str
    distance: str
    mean: str
    expression: str
    svg: str


class FitsFound(NamedTuple):
    """The fits of one column, with the headings of all the columns that can be fitted."""

    headings: list[str]
    heading: str
    is_numbers: bool
    numbers_in: str | None
    """The unit in which plain numbers are read."""
    fits: list[FitShown]
    frequency: str | None = None
    """The heading of the frequencies, which is empty for none, and None while that is not known."""


class FitChoices(NamedTuple):
    """What the user has chosen in the fitting dialog: the column, and how to read its values."""

    heading: str | None
    gaps: bool
    numbers_in: str | None
    """The unit of plain numbers, where it is not to be taken from the file."""
    is_duration: bool
    unit: timedelta
    frequency: str | None = None
    """The heading of the frequencies, which is empty for none, where it is not to be taken from the file."""


def preview_fits(path: Path, how: ReadAs, choices: FitChoices, size: Point, colours: Colours) -> Preview:
    import numpy as np

    from modeler.analysis.fitting.ranking import MOST_SHOWN, POOR_ADVICE, FitError, rank_fits
    from modeler.analysis.fitting.samples import holds_numbers, likely_headings, measurable, observations_in
    from modeler.exchange.charts.fits import fit_picture

    sheet, preview = open_preview(path, how)
    try:
        headings = measurable(sheet)
        heading = choices.heading if choices.heading in headings else likely_headings(sheet)[-1]
        numbers_in = (choices.numbers_in or sheet.time_unit(heading)) if choices.is_duration else None
        found = FitsFound(headings, heading, holds_numbers(sheet, heading), numbers_in, [], choices.frequency)
        preview = preview._replace(found=found)
        observed = observations_in(
            sheet, heading, choices.unit, choices.gaps, numbers_in, how.clock, how.date_column, choices.frequency
        )
        preview = preview._replace(found=found._replace(frequency=observed.frequency or ""))
        values = np.array(observed.values)
        fits = rank_fits(values)[:MOST_SHOWN]
    except (TableError, FitError) as error:
        return preview._replace(fault=str(error))
    for fit in fits:
        figures = f"{fit.distance:.3f}", rounded(fit.mean)
        picture = fit_picture(values, fit, size, colours)
        preview.found.fits.append(FitShown(fit.name, fit.verdict, *figures, fit.expression, picture))
    advice = f" {POOR_ADVICE}" if fits[0].verdict == "poor" else ""
    return preview._replace(summary=observed.summary + fits[0].rounding + advice)
