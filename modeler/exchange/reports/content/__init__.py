"""What a report says, part by part."""

from collections.abc import Callable, Iterable

from modeler.exchange.reports.content import details, opening, scenarios
from modeler.exchange.reports.content.assumptions import assumption_items
from modeler.exchange.reports.content.floor_plan import floor_plan_items
from modeler.exchange.reports.content.pinned import pinned_items
from modeler.exchange.reports.document import Document, Item, Paragraph, Section
from modeler.exchange.reports.report import Report
from modeler.model.elements.report_plan import PartKind
from modeler.model.plain_words import format_duration
from modeler.model.report_parts import part_title, report_parts

_ITEMS: dict[PartKind, Callable[[Report], Iterable[Item]]] = {
    "answer": opening.answer_items,
    "service_levels": opening.service_level_items,
    "costs": opening.cost_items,
    "scenarios": scenarios.comparison_items,
    "lanes": details.lane_items,
    "times": details.time_items,
    "resources": details.resource_items,
    "diagram": details.diagram_items,
    "floor_plan": floor_plan_items,
    "tables": details.table_items,
    "assumptions": assumption_items,
}
"""What a part has before its pinned charts, if anything."""


def compose(report: Report) -> Document:
    """The author's summary, and then each chosen part that has something to show."""
    model, sections = report.model, []
    if summary := [Paragraph(line, "lead") for line in model.report.summary.splitlines() if line.strip()]:
        sections.append(Section("Summary", summary))
    for part in (part for part in report_parts(model) if part.shown):
        if part.kind == "changes":
            sections += scenarios.change_sections(report, part_title(model, part))
        elif items := [*(_ITEMS[part.kind](report) if part.kind in _ITEMS else ()), *pinned_items(report, part)]:
            sections.append(Section(part_title(model, part), items))
    return Document(model.report.title or model.name or "Simulation report", _basis(report), sections)


def _basis(report: Report) -> str:
    """What all figures rest on."""
    model, results, start = report.model, report.results, report.model.start_time
    text = f"A simulation of {format_duration(model, results.end_time)} from {start:%a} {start.day} {start:%b %Y}"
    if model.run.warmup:
        text += f", with a warm-up of {format_duration(model, model.run.warmup)} that is not measured"
    if results.replications == 1:
        return f"{text}. One replication, seed {model.run.seed}."
    return (
        f"{text}. Means of {results.replications:,} replications, seed {model.run.seed}."
        " After ± stands the half-width of the 95% confidence interval."
    )
