"""The Summary panel: the run's key figures, what they say in sentences, and where a case's time goes."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QFrame

from modeler.analysis.results.findings import Finding, findings
from modeler.analysis.results.headline import headline
from modeler.debugger.kept.baselines import caveat
from modeler.debugger.kept.results_file import Baseline, Kept
from modeler.debugger.session import Session
from modeler.debugger.time_format import format_made
from modeler.engine.reporting.results import Results
from modeler.model.model import Model
from modeler.model.plain_words import format_duration, in_own_words
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.export import Cell, add_exports, show_menu
from modeler.ui.panels.key_figure_table import KeyFigureTable
from modeler.ui.panels.linked_text import LinkedText, linked
from modeler.ui.panels.plotting.bars import CASE_PARTS, Bar, Piece, swatch
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, label, row, scrolling
from modeler.ui.widgets.theme import styled, theme

_MOST_SINKS = 30
_TIME_HEADING = "Where a case's time goes"


class SummaryPanel(LivePanel):
    """The panel that sums up the run in key figures and sentences, with a bar of where a case's time goes."""

    rest_seconds = 0.6

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.figures, self.caveat = KeyFigureTable(runner, "key_figures"), label("", "muted", wrap=True)
        self.cases, self.verdict = LinkedText(runner, "cases"), LinkedText(runner, "verdict")
        self.bar, self.legend = Bar(_TIME_HEADING), LinkedText(runner, "time_parts")
        self.heading, self._time_heading = label("", "heading", wrap=True), label("", "heading", wrap=True)
        self._lines: list[Sequence[Cell]] = []
        self._content = styled(QFrame(), "panel")
        self._across = row(self._content, spacing=22)
        self._across.setContentsMargins(12, 8, 12, 6)
        for widgets in (
            (self.heading, self.caveat, self.figures),
            (self._time_heading, self.bar, self.legend, self.cases),
            (label("What to make of it", "heading", wrap=True), self.verdict),
        ):
            side = column(None, *widgets)
            side.addStretch()
            self._across.addLayout(side, 3)
        column(self, scrolling(self._content))
        runner.history_replayed.connect(self.renew)

    def refresh(self, session: Session) -> None:
        model, final = session.snapshot.expanded, session.final_results
        results = final or session.now.readings.glance(session.now.time)
        found = findings(model, results)
        if session.now.simulation.is_finished and not final:
            found = [Finding("cases", in_own_words(model, "Running the open cases to their end…"))]
        self.heading.setText("Key figures" if final else "Key figures so far")
        self._show(model, results, found, self.keeper.baseline if final else None)

    def show_kept(self, kept: Kept[Results]) -> None:
        model = self.document.expansion.model
        self.heading.setText(f"Key figures, kept from {format_made(kept.made)}")
        self._show(model, kept.found, findings(model, kept.found), self.keeper.baseline)

    def _show(self, model: Model, results: Results, found: list[Finding], baseline: Baseline | None) -> None:
        """Only a finished run is set beside the baseline, which is one too."""
        self.figures.show_run(model, results, baseline)
        self.caveat.setText(caveat(baseline, model, results) if baseline else "")
        self.caveat.setVisible(baseline is not None)
        self._across.setStretch(0, 8 if baseline else 4)
        of_cases = [each for each in found if each.kind in ("cases", "sink")]
        costs = [each for each in found if each.kind == "cost"]
        verdict = [each for each in found if each not in of_cases and each not in costs]
        of_cases[1:1] = costs
        self.cases.setText(_paragraphs(model, of_cases[: _MOST_SINKS + 1 + len(costs)]))
        self.verdict.setText(_paragraphs(model, verdict))
        self._time_heading.setText(in_own_words(model, _TIME_HEADING))
        cases = headline(results).statistics["cases"]
        means = {part: cases[part]["mean"] or 0 for part in CASE_PARTS}
        whole, pieces, entries = sum(means.values()) or 1, [], []
        for part, (words, ink) in CASE_PARTS.items():
            text = f"{words}: {format_duration(model, means[part])}"
            pieces.append(Piece(means[part], ink, f"{means[part] / whole:.0%}", text))
            entries += [swatch(ink, text)] if means[part] else []
        self.bar.show_pieces(pieces)
        self.legend.setText("<br>".join(entries))
        self._lines = [
            *self.figures.lines,
            *([[self.caveat.text()]] if baseline else []),
            *([each.text] for each in of_cases + verdict),
            *([words, means[part], model.time_unit] for part, (words, _) in CASE_PARTS.items()),
        ]

    def lines(self) -> Iterator[Sequence[Cell]]:
        return iter(self._lines)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_menu(self, lambda menu: add_exports(menu, self._content, self.lines))


def _paragraphs(model: Model, found: Sequence[Finding]) -> str:
    def paragraph(finding: Finding) -> str:
        ink = {"growing": "warning", "warning": "warning", "replication": "muted"}.get(finding.kind, "text")
        text = linked(model, finding.text, [finding.element.name] if finding.element else [])
        return f'<p style="margin: 0 0 5px 0; color: {theme.colours[ink]}">{text}</p>'

    return "".join(map(paragraph, found))
