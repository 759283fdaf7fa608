"""A drawing as a model that runs."""

from dataclasses import replace
from pathlib import Path

from modeler.exchange.bpmn.importer.diagram import Diagram
from modeler.exchange.bpmn.importer.handovers import with_message_branches
from modeler.exchange.bpmn.importer.importing import import_process
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.exchange.flowcharts.branching import settle_forks
from modeler.exchange.flowcharts.chart import Chart, chart_of
from modeler.exchange.flowcharts.pages import PageFinder
from modeler.exchange.flowcharts.restating import as_bpmn
from modeler.exchange.flowcharts.sheets import Sheet
from modeler.exchange.imported import BRANCHES, Choice, Imported, Names, Remark, refusal


def import_flowchart(sheets: list[Sheet], path: Path, page: str | None, branches: str) -> Imported:
    """Imports one page, with those that it leads to. Raises `ModelError`.

    `branches` says whether "all" or "one" of the unlabelled connectors that leave a plain shape are taken.
    """
    names = Names()
    for sheet in sheets:
        sheet.name = names.take(sheet.name)
    everything = list(map(chart_of, sheets))
    if not (charts := [chart for chart in everything if chart.flows]):
        raise refusal(f"{path.name} has no shapes that are joined by connectors, so there is nothing to run.")
    finder = PageFinder(charts)
    first = finder.first() if page is None else _page_named(page, everything, path)
    pages, parameters = finder.pages_from(first), Parameters(Names())
    imported_charts = list(dict.fromkeys((pages.main, *pages.called.values())))
    open_forks = [settle_forks(chart, in_parallel=branches == "all") for chart in imported_charts]
    definitions = with_message_branches(as_bpmn(pages, parameters))
    parameters.remarks += (remark for chart in imported_charts for remark in chart.remarks)
    for chart in (chart for chart in everything if chart not in pages.used and chart.sheet.shapes):
        why = "Choose it as the page to import it." if chart.flows else "It has no shapes that connectors join."
        text = f'nothing on "{first.sheet.name}" leads to it. {why}'
        parameters.remarks.append(Remark("Left out", f'Page "{chart.sheet.name}"', text))
    definitions.set("name", Path(path.stem).stem if path.stem.lower().endswith(".drawio") else path.stem)
    choices = [Choice("page", tuple(chart.sheet.name for chart in charts), first.sheet.name)] if charts[1:] else []
    choices += [Choice("branches", BRANCHES, branches)] if any(open_forks) else []
    return replace(import_process(Diagram(definitions, path.name), parameters, path), choices=tuple(choices))


def _page_named(wanted: str, charts: list[Chart], path: Path) -> Chart:
    """The page with this name, or with this number."""
    known = {str(number): chart for number, chart in enumerate(charts, 1)} | {c.sheet.name: c for c in charts}
    if wanted not in known:
        raise refusal(f'{path.name} has no page "{wanted}". Its pages are: {"; ".join(c.sheet.name for c in charts)}.')
    if not known[wanted].flows:
        raise refusal(f'The page "{wanted}" of {path.name} has no shapes that are joined by connectors.')
    return known[wanted]
