"""A validation as a document, which the window shows, the command prints and a report's formats write."""

from collections.abc import Iterator
from itertools import pairwise

from modeler.exchange.charts.description import Bars, Series
from modeler.exchange.logs.validation import wording
from modeler.exchange.logs.validation.arrivals import hour_name
from modeler.exchange.logs.validation.findings import NEGLIGIBLE, TOLERANCE, Compared, Validation, Verdict
from modeler.exchange.reports.document import Cell, Document, Ink, Item, Paragraph, Section, Table
from modeler.exchange.reports.figure import Figure
from modeler.model.model import Model
from modeler.model.plain_words import short_number, time_scale

INKS: dict[Verdict, Ink] = {"close": "success", "may be chance": "warning", "differs": "error"}

_MOST_BARS = 12
_METHOD = (
    f"A figure is close if it is within {TOLERANCE:.0%} of the log's, and a share of the arrivals within"
    f" {50 * TOLERANCE:.0f} points. A difference is negligible if it is under {NEGLIGIBLE:.0%} of the mean cycle time.",
    "Any other difference may be chance if the runs and the log vary that much, at 99% confidence.",
    "A model that agrees with a log can still be wrong about a change that the log never saw.",
)


def validation_document(found: Validation) -> Document:
    verdict = [
        Paragraph(wording.headline(found), "lead"),
        *(Paragraph(text, "point") for text in wording.main_points(found)),
        *(Paragraph(text, "warning") for text in wording.unmatched(found)),
    ]
    sections = (
        Section("How well the model fits", verdict),
        Section("Cycle times", [_table(found, found.of("cycle time"), "Cycle time"), _cycle_time_chart(found)]),
        Section("Classes", [_table(found, figures, "Mean cycle time where")] if (figures := found.of("class")) else []),
        Section("Arrivals", list(_arrival_items(found))),
        Section("Waits", list(_wait_items(found))),
        Section("Durations", [_table(found, figures, "Activity")] if (figures := found.of("duration")) else []),
        Section("Visits per case", [_table(found, figures, "Activity")] if (figures := found.of("visits")) else []),
        Section("Method", [Paragraph(text, "point") for text in (*found.notes, *_METHOD)]),
    )
    title = f"{found.model or 'The model'} beside its event log"
    return Document(title, wording.basis(found), [section for section in sections if section.items])


def validation_report(found: Validation, suffix: str) -> bytes:
    """The content of a file with one of the suffixes in `DOCUMENT_FORMATS`. Raises `WorkerError`."""
    from modeler.exchange.reports.formats import document_content

    return document_content(validation_document(found), suffix)


def _table(found: Validation, figures: list[Compared], heading: str = "Figure") -> Table:
    rows = [
        [
            Cell(wording.figure_name(figure) if heading == "Figure" else figure.subject),
            *(Cell(wording.value_text(found, figure, value)) for value in (figure.logged, figure.simulated)),
            Cell(wording.difference_text(found, figure), wording.verdict_text(figure), INKS[figure.verdict]),
        ]
        for figure in figures
    ]
    return Table("", (heading, "Log", "Simulated", "Difference"), rows)


def _cycle_time_chart(found: Validation) -> Figure:
    edges, logged, simulated = found.cycle_times
    scale = time_scale(Model(time_unit=found.time_unit), edges[-2] or edges[-1])
    marks = [short_number(edge * scale.factor) for edge in edges[:-1]]
    bins = [*(f"{low}–{high}" for low, high in pairwise(marks)), f"{marks[-1]}+"]
    series = Series("Log", logged), Series("Simulated", simulated)
    return Figure(Bars(f"Share of cases by cycle time, in {scale.name}", bins, series, unit="%", heading=scale.name))


def _arrival_items(found: Validation) -> Iterator[Item]:
    if figures := found.of("arrival rate", "arrival share"):
        yield _table(found, figures)
    if found.arrivals:
        _, logged, simulated = found.arrivals
        hours = [hour for hour, rates in enumerate(zip(logged, simulated, strict=True)) if None not in rates]
        shown = slice(hours[0], hours[-1] + 1)
        series = Series("Log", logged[shown]), Series("Simulated", simulated[shown])
        title = f"Arrivals by hour of the {'week' if len(logged) > 24 else 'day'}"
        names = [hour_name(hour, len(logged)) for hour in range(len(logged))[shown]]
        yield Figure(Bars(title, names, series, unit="cases per hour", heading="Hour"))
        yield Paragraph("Shares are of the hours and days that differ most. Only hours that both cover count.", "note")


def _wait_items(found: Validation) -> Iterator[Item]:
    if not (waits := found.of("wait")):
        return
    yield _table(found, waits, "Mean wait before")
    longest = sorted(waits, key=lambda wait: -max(wait.logged, wait.simulated))[:_MOST_BARS]
    scale = time_scale(Model(time_unit=found.time_unit), max(longest[0].logged, longest[0].simulated))
    series = []
    for name, values in (("Log", [w.logged for w in longest]), ("Simulated", [w.simulated for w in longest])):
        texts = [wording.value_text(found, longest[0], value) for value in values]
        series.append(Series(name, [value * scale.factor for value in values], texts=texts))
    title = "Mean wait before each activity" if len(waits) == len(longest) else "The longest mean waits"
    yield Figure(Bars(title, [wait.subject for wait in longest], series, is_horizontal=True, heading="Activity"))
