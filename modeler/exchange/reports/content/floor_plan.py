"""The floor plan with its traffic."""

from collections.abc import Iterator

from modeler.exchange.reports.document import Item, Paragraph
from modeler.exchange.reports.report import Report


def floor_plan_items(report: Report) -> Iterator[Item]:
    if report.snapshot is None:
        return
    if report.floor_plan is None:
        yield Paragraph("The floor plan could not be drawn. It needs the same system libraries as the window.", "note")
        return
    image, fault = report.floor_plan
    basis = "the first replication" if report.results.replications > 1 else "the run"
    after = ", after its warm-up" if report.model.run.warmup else ""
    yield Paragraph(
        f"A line is wider and redder for more trips. Trips and distances are those of {basis}{after}.", "note"
    )
    yield image
    if fault:
        yield Paragraph("The picture of the floor could not be read, and is left out.", "note")
