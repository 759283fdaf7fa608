"""The choice of which copy of a process the diagram shows during a run."""

from PySide6.QtCore import QEvent, QObject, Signal

from modeler.model.copies import copy_counts
from modeler.ui.canvas import Canvas
from modeler.ui.run.runner import Runner
from modeler.ui.widgets.controls import Combo

_MARGIN = 10


class CopyPicker(Combo):
    """A list at the canvas's top right. It is there only while a run is shown on the page of a process with copies."""

    picked = Signal()

    def __init__(self, canvas: Canvas, runner: Runner) -> None:
        super().__init__("copy", "Copy on show", self._pick)
        self._canvas, self._runner = canvas, runner
        self._picks: dict[str | None, int | None] = {}
        self._count = 0
        self.setParent(canvas)
        self.setMinimumContentsLength(14)
        canvas.installEventFilter(self)
        runner.state_changed.connect(self._refresh)
        runner.document.page_changed.connect(self._refresh)
        self._refresh()

    @property
    def copy(self) -> int | None:
        """The number of the copy on show. None for all together."""
        number = self._picks.get(self._runner.document.page)
        return number if number is not None and number <= self._count else None

    def _pick(self, number: int | None) -> None:
        self._picks[self._runner.document.page] = number
        self.picked.emit()

    def _refresh(self) -> None:
        snapshot, page = self._runner.snapshot, self._runner.document.page
        self._count = round(copy_counts(snapshot.model).get(page or "", 0)) if snapshot else 0
        each = [(f"Copy {number} of {self._count}", number) for number in range(1, self._count + 1)]
        self.offer([(f"All {self._count} copies", None), *each], self.copy)
        self.setVisible(self._count > 1)
        self._place()

    def _place(self) -> None:
        self.adjustSize()
        self.move(self._canvas.width() - self.width() - 2 * _MARGIN, _MARGIN)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
