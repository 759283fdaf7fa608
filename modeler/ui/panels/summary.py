"""The Summary panel: what the run says, in sentences, and where a case's time goes."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QFrame

from modeler.analysis.results.findings import Finding, findings
from modeler.analysis.results.headline import headline
from modeler.debugger.session import Session
from modeler.model.figures import rounded
from modeler.model.model import Model
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.export import Cell, add_exports, show_menu
from modeler.ui.panels.linked_text import LinkedText, linked
from modeler.ui.panels.plotting.bars import CASE_PARTS, Bar, Piece, swatch
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, label, row, scrolling
from modeler.ui.widgets.theme import styled, theme

_MOST_SINKS = 30


class SummaryPanel(LivePanel):
    """The panel that sums up the run in sentences, with a bar of where a case's time goes."""

    rest_seconds = 0.6

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.cases, self.verdict = LinkedText(runner, "cases"), LinkedText(runner, "verdict")
        self.bar, self.legend = Bar("Where a case's time goes"), LinkedText(runner, "time_parts")
        self._lines: list[Sequence[Cell]] = []
        self._content = styled(QFrame(), "panel")
        across = row(self._content, spacing=22)
        across.setContentsMargins(12, 8, 12, 6)
        for title, widgets in (
            ("Cases", [self.cases]),
            ("Where a case's time goes", [self.bar, self.legend]),
            ("What to make of it", [self.verdict]),
        ):
            side = column(None, label(title, "heading", wrap=True), *widgets)
            side.addStretch()
            across.addLayout(side, 4 if self.verdict in widgets else 3)
        column(self, scrolling(self._content))
        runner.history_replayed.connect(self.renew)

    def refresh(self, session: Session) -> None:
        model, final = session.snapshot.model, session.final_results
        results = final or session.now.readings.glance(session.now.time)
        found = findings(model, results)
        if session.now.simulation.is_finished and not final:
            found = [Finding("cases", "Running the open cases to their end…")]
        of_cases = [each for each in found if each.kind in ("cases", "sink")]
        costs = [each for each in found if each.kind == "cost"]
        verdict = [each for each in found if each not in of_cases and each not in costs]
        of_cases[1:1] = costs
        self.cases.setText(_paragraphs(model, of_cases[: _MOST_SINKS + 1 + len(costs)]))
        self.verdict.setText(_paragraphs(model, verdict))
        cases = headline(results).statistics["cases"]
        means = {part: cases[part]["mean"] or 0 for part in CASE_PARTS}
        whole, pieces, entries = sum(means.values()) or 1, [], []
        for part, (words, ink) in CASE_PARTS.items():
            text = f"{words}: {rounded(means[part])} {model.time_unit}"
            pieces.append(Piece(means[part], ink, f"{means[part] / whole:.0%}", text))
            entries.append(swatch(ink, text))
        self.bar.show_pieces(pieces)
        self.legend.setText("<br>".join(entries))
        self._lines = [[each.text] for each in of_cases + verdict] + [
            [words, means[part]] for part, (words, _) in CASE_PARTS.items()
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
