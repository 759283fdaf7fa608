"""Which pages of a drawing belong to one process: those that references continue it on, and those that it calls."""

from collections import defaultdict
from dataclasses import dataclass, field

from modeler.diagram.geometry import union
from modeler.exchange.flowcharts.chart import Chart
from modeler.exchange.flowcharts.gluing import Arrow
from modeler.exchange.flowcharts.sheets import Connector, Shape
from modeler.exchange.imported import Remark

_GAP = 120
_LONGEST_MARK = 2
"""The most characters in a plain circle that is taken as a reference, such as "A" or "12"."""


@dataclass
class Pages:
    """The pages that are imported. Each is joined with those on which it is continued."""

    main: Chart
    called: dict[Shape, Chart] = field(default_factory=dict)
    """For each step that stands for another page, that page."""
    used: set[Chart] = field(default_factory=set)


class PageFinder:
    """Follows the references and links between the pages of a drawing."""

    def __init__(self, charts: list[Chart]) -> None:
        self._by_key = {key.casefold(): c for c in reversed(charts) for key in (c.sheet.id, c.sheet.name) if key}
        self._chart_of = {step: chart for chart in charts for step in chart.steps}
        self._jumps: dict[Shape, Shape] = {}
        entries: defaultdict[str, list[Shape]] = defaultdict(list)
        exits: list[Shape] = []
        for chart in charts:
            sources, targets = {flow.source for flow in chart.flows}, {flow.target for flow in chart.flows}
            for step in filter(_is_reference, chart.steps):
                if step in sources:
                    entries[step.text.casefold()].append(step)
                elif step in targets:
                    exits.append(step)
            for own in entries.values():
                own.sort(key=targets.__contains__)
        for step in exits:
            found = entries.get(step.text.casefold(), [])
            home = self._by_key.get(step.page.casefold(), self._chart_of[step])
            on_page = [each for each in found if self._chart_of[each] is home]
            if found := on_page or (found if step.role != "terminator" and step.text and not step.page else []):
                self._jumps[step] = found[0]
        self._leads_to: dict[Chart, dict[Chart, None]] = {chart: {} for chart in charts}
        for step, entry in self._jumps.items():
            self._leads_to[self._chart_of[step]][self._chart_of[entry]] = None

    def _page_called_by(self, step: Shape) -> Chart | None:
        key = step.page or (step.text if step.tag == "callActivity" else "")
        found = self._by_key.get(key.casefold()) if step.role == "task" else None
        return None if found is self._chart_of[step] else found

    def first(self) -> Chart:
        """The first page that no other calls."""
        called = set(map(self._page_called_by, self._chart_of))
        return min(self._leads_to, key=called.__contains__)

    def pages_from(self, first: Chart) -> Pages:
        used: set[Chart] = set()
        pages = Pages(self._joined(first, used), used=used)
        pending, joined = [pages.main], dict[Chart, Chart]()
        while pending:
            chart = pending.pop()
            for step in chart.steps:
                if (page := self._page_called_by(step)) and step not in chart.parent_of.values():
                    if page not in used:
                        pending.append(joined.setdefault(page, self._joined(page, used)))
                    if page in joined:
                        pages.called[step] = joined[page]
                        chart.remark("Assumed", step, f'its steps are those on the page "{page.sheet.name}".')
        return pages

    def _joined(self, first: Chart, used: set[Chart]) -> Chart:
        """Adds to a page those on which it is continued, each below the last, with a flow for each reference."""
        order = [first]
        used.add(first)
        for chart in order:
            order += (more := [each for each in self._leads_to[chart] if each not in used])
            used.update(more)
        for chart in order[1:]:
            drop = union(s.box for s in first.sheet.shapes).bottom + _GAP - union(s.box for s in chart.sheet.shapes).top
            for shape in chart.sheet.shapes:
                shape.box = shape.box.moved(0, drop)
            first.sheet.shapes += chart.sheet.shapes
            for name in ("steps", "flows", "messages", "lanes", "notes", "remarks"):
                getattr(first, name).extend(getattr(chart, name))
            for name in ("pool_of", "parent_of", "host_of"):
                getattr(first, name).update(getattr(chart, name))
            text = f'it is drawn below "{first.sheet.name}", which it continues.'
            first.remarks.append(Remark("Changed", f'Page "{chart.sheet.name}"', text))
        for step in first.steps:
            if (entry := self._jumps.get(step)) and self._chart_of[entry] in order:
                first.flows.append(Arrow(step, entry, Connector("", [step, entry], []), ""))
                step.role = entry.role = "reference"
                first.remark("Assumed", step, "the way goes on at the reference that has the same text.")
        return first


def _is_reference(shape: Shape) -> bool:
    is_mark = shape.role == "terminator" and 0 < len(shape.text) <= _LONGEST_MARK
    return is_mark or shape.role == "reference" or shape.trigger == "link"
