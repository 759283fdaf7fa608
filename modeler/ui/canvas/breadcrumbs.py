"""The way back from the page of a subprocess."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from modeler.diagram.rendering.text_metrics import shortened
from modeler.model.elements.blocks import Subprocess
from modeler.model.model import Model
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.widgets import icons
from modeler.ui.widgets.messages import as_written
from modeler.ui.widgets.theme import styled


def trail_to(model: Model, page: str | None, visited: list[str | None]) -> list[str | None]:
    """The pages from the main page down to `page`. Among several callers, the one last visited is preferred."""
    trail = [page]
    while trail[0] is not None:
        calls = [block.page for block in model.blocks if isinstance(block, Subprocess) and block.process == trail[0]]
        callers = [caller for caller in calls if caller not in trail]
        trail.insert(0, next((caller for caller in reversed(visited) if caller in callers), (*callers, None)[0]))
    return trail


class Breadcrumbs(QFrame):
    """Links to the pages above the subprocess page on show. It is hidden on the main page."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._document = canvas.document
        self.trail: list[str | None] = [None]
        styled(self, "card")
        self.setAccessibleName("Pages")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(4, 2, 12, 2)
        self._row.setSpacing(3)
        self.move(10, 10)
        self.hide()
        self._document.page_changed.connect(self._refresh)

    def go_up(self) -> None:
        self._go_to(max(len(self.trail) - 2, 0))

    def _go_to(self, place: int) -> None:
        """Shows a page of the trail, and selects the Subprocess block that leads down from it."""
        page, came_from = self.trail[place], self.trail[min(place + 1, len(self.trail) - 1)]
        self._document.show_page(page if page in self._document.model.by_name else None)
        callers = (block for block in self._document.model.blocks if isinstance(block, Subprocess))
        self._document.select([block.id for block in callers if (block.page, block.process) == (page, came_from)][:1])

    def _refresh(self) -> None:
        self.trail = trail_to(self._document.model, self._document.page, self.trail)
        while item := self._row.takeAt(0):
            widget = item.widget()
            widget.hide()
            widget.deleteLater()
        for place, page in enumerate(self.trail[:-1]):
            button = styled(QPushButton(as_written(shortened(page or "Main page", 12, 180))), "link")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            if page is None:
                button.setIcon(icons.icon("home", "accent"))
            button.clicked.connect(partial(self._go_to, place))
            self._append(button)
            self._append(styled(QLabel("›"), "muted"))
        current = styled(QLabel(shortened(self.trail[-1] or "", 12, 260)), "heading")
        current.setTextFormat(Qt.TextFormat.PlainText)
        self._append(current)
        self.adjustSize()
        self.setVisible(len(self.trail) > 1)

    def _append(self, widget: QWidget) -> None:
        self._row.addWidget(widget)
        widget.show()
