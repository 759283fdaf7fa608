"""The page that asks "What would help?"."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from modeler.analysis.execution.background import Study
from modeler.analysis.experiments.what_would_help import Ranking, Suggestion, what_would_help
from modeler.model.elements.experiments import Optimisation
from modeler.model.model import Model
from modeler.ui.experiments.fields import TextCombo
from modeler.ui.experiments.study_page import Page
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, discard, framed, label, row, scrolling, text_button
from modeler.ui.widgets.theme import styled

_ROWS_IN_VIEW = 5


class HelpPage(Page[Ranking]):
    """The "What would help?" page, which ranks additions of capacity and offers to apply each."""

    title = "What would help?"
    start_text = "Find out"
    about = (
        "Tries one more of each busy resource, one more place in each activity with a queue, and more room in each"
        " zone that holds tokens back. Then ranks them by what they gain, and says what each adds to any costs."
    )

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._response = TextCombo("response", "The response to rank by")
        self.controls.addWidget(label("what would improve"))
        self.controls.addWidget(self._response)
        self._lines: list[_Line] = []

    def study(self) -> Study:
        return partial(what_would_help, response=self._response.currentText())

    def gist(self, model: Model) -> Model:
        return replace(model, scenarios=(), sweeps=(), precision=None, optimisation=Optimisation())

    def refresh(self) -> None:
        super().refresh()
        self._response.offer_responses(self.document.model)
        for line in self._lines:
            # What was measured is an addition to the model as it was.
            line.button.setEnabled(not self.is_stale and not self.is_running)

    def make_results(self) -> QWidget:
        from modeler.ui.experiments.comparison import ComparisonView

        results, listed = QWidget(), styled(QWidget(), "panel")
        self.comparison, self._list, self._area = ComparisonView(), column(listed, spacing=0), scrolling(listed)
        self._frame = framed(self._area)
        layout = column(results, self._frame, spacing=10)
        layout.addWidget(self.comparison, 1)
        return results

    def show_findings(self, model: Model, found: Ranking) -> None:
        suggestions = found.suggestions
        while len(self._lines) > len(suggestions):
            discard(self._lines.pop())
        while len(self._lines) < len(suggestions):
            self._lines.append(_Line(len(self._lines), self))
            self._list.addWidget(self._lines[-1])
        for line, suggestion in zip(self._lines, suggestions, strict=True):
            line.show_suggestion(suggestion)
        self._frame.setVisible(bool(suggestions))
        self._area.setFixedHeight(sum(line.heightForWidth(self.width() - 60) for line in self._lines[:_ROWS_IN_VIEW]))
        self.verdict.say("" if self.is_running or any(each.helps for each in suggestions) else found.verdict)
        self.comparison.show_comparison(model, found.comparison, found.response)

    def apply(self, rank: int) -> None:
        if self.findings:
            relief = self.findings.suggestions[rank].relief
            self.document.edit(relief.title, relief.apply)
            self.main.tell(f"{relief.title}: applied to the model.")


class _Line(QWidget):
    def __init__(self, rank: int, page: HelpPage) -> None:
        super().__init__()
        self._sentence = label(wrap=True)
        self._sentence.setObjectName(f"suggestions[{rank + 1}]")
        self.button = text_button("Apply", f"suggestions[{rank + 1}]:apply", partial(page.apply, rank))
        layout = row(self, label(f"{rank + 1}.", "muted"), spacing=8)
        layout.addWidget(self._sentence, 1)
        layout.addWidget(self.button)
        layout.setContentsMargins(9, 1, 4, 1)

    def show_suggestion(self, suggestion: Suggestion) -> None:
        self._sentence.setText(suggestion.sentence)
        styled(self._sentence, "heading" if suggestion.helps else "muted")
