"""The diagrams of a scenario and the baseline, with their differences and waits, above the paired differences."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSplitter, QWidget

from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.results.wording import format_replications, heading_of, remarks
from modeler.atomic_write import write_atomically
from modeler.diagram.comparison import Drawing, Side, comparison_drawing, pages_that_differ
from modeler.diagram.geometry import Box
from modeler.diagram.rendering.primitives import parts_in
from modeler.exchange.scenario_diagrams import drawable_scenarios, footnote_for, scenario_svg, sides_of
from modeler.model.model import Model
from modeler.ui.canvas.painting import draw
from modeler.ui.canvas.viewport import Viewport
from modeler.ui.experiments.comparison import name_cell, response_cell
from modeler.ui.experiments.fields import TextCombo
from modeler.ui.experiments.tables import Cell, FindingsTable
from modeler.ui.files.file_dialogs import export
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import Combo, column, framed, icon_button, label, row
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.timers import delayed

_ZOOM_STEP = 1.25
_LEAST_PAUSE_MS, _PAUSE_MS_PER_BLOCK = 150, 10
_ARROWS = {Qt.Key.Key_Left: (60, 0), Qt.Key.Key_Right: (-60, 0), Qt.Key.Key_Up: (0, 60), Qt.Key.Key_Down: (0, -60)}


class Picture(Viewport):
    """Shows a drawing. Dragging or the arrow keys pan it, the wheel zooms, and a double click fits it."""

    def __init__(self, resized: Callable[[], None]) -> None:
        super().__init__()
        self.drawing, self._resized = Drawing(Box(0, 0, 1, 1), []), resized
        self._grabbed = QPointF()
        self.setAccessibleName("Both diagrams")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumHeight(120)
        theme.changed.connect(self.redraw)

    def show_drawing(self, drawing: Drawing, is_other: bool) -> None:
        self.drawing = drawing
        if is_other or self._fitted:
            self.fit()
        self.redraw()

    def fit(self) -> None:
        self.fit_to(self.drawing.area)

    def zoom_for(self, box: Box) -> float:
        return min(self.width() / box.width, self.height() / box.height, 1.25)

    def draw_area(self, painter: QPainter, area: Box) -> None:
        for (x, y), marks in self.drawing.layers:
            painter.save()
            painter.translate(x, y)
            draw(painter, parts_in(marks, area.moved(-x, -y)), self.zoom)
            painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pan_by(event.position() - self._grabbed)
        self._grabbed = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_to(self.zoom * _ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if shift := _ARROWS.get(Qt.Key(event.key())):
            self.pan_by(QPointF(*shift))
        else:
            super().keyPressEvent(event)


class DiagramsView(QWidget):
    """Shows one scenario against the baseline: both diagrams, and below them the responses of the two."""

    def __init__(self, window: Window, rebase: Callable[[str], None]) -> None:
        super().__init__()
        self._window, self._model = window, Model()
        self._found: Comparison | None = None
        self._shown: object = None
        self.sides: tuple[Side, Side] | None = None
        self._soon = delayed(self, _LEAST_PAUSE_MS, self._draw)
        self.picture = Picture(self._draw_soon)
        self.table = FindingsTable("diagrams:responses", "The responses of both", lines=2)
        self.scenario = TextCombo("diagrams:scenario", "The scenario to show", self._draw)
        self._baseline = TextCombo("diagrams:baseline", "The scenario to compare with", rebase)
        self._page = Combo("diagrams:page", "The page to show", self._draw)
        self._page.setMinimumContentsLength(14)
        self._caption, self._remarks = label("", "muted"), label("", "warning", wrap=True)
        self._caption.setMinimumWidth(40)
        top = row(None, self.scenario, label("against", "muted"), self._baseline, self._page, self._caption)
        top.addStretch()
        picture = self.picture
        for button in (
            icon_button("zoom_out", "Zoom out", "diagrams:out", lambda: picture.zoom_to(picture.zoom / _ZOOM_STEP)),
            icon_button("zoom_in", "Zoom in", "diagrams:in", lambda: picture.zoom_to(picture.zoom * _ZOOM_STEP)),
            icon_button("fit", "Fit", "diagrams:fit", picture.fit),
            icon_button("export", "Export the picture…", "diagrams:export", self.export),
        ):
            top.addWidget(button)
        halves = QSplitter(Qt.Orientation.Vertical)
        halves.addWidget(framed(self.picture))
        halves.addWidget(framed(self.table))
        halves.setStretchFactor(0, 1)
        halves.setSizes([400, 3 * self.table.verticalHeader().defaultSectionSize() + 18])
        layout = column(self)
        layout.addLayout(top)
        layout.addWidget(halves, 1)
        layout.addWidget(self._remarks)

    def show_comparison(self, model: Model, found: Comparison, at_once: bool, name: str | None = None) -> None:
        """While results fill in, it is drawn again now and then rather than `at_once`."""
        self._model, self._found = model, found
        self._baseline.offer_texts([each.name for each in found.scenarios[: 1 + len(model.scenarios)]], found.baseline)
        self.scenario.offer_texts(drawable_scenarios(model, found), name)
        if at_once:
            self._draw()
        else:
            self._draw_soon()

    def _draw_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start(_LEAST_PAUSE_MS + _PAUSE_MS_PER_BLOCK * len(self._model.blocks))

    @property
    def _page_id(self) -> str | None:
        return self._page.entries[self._page.currentIndex()][1] if self._page.entries else None

    def _draw(self, _: object = None) -> None:
        self._soon.stop()
        model, found, name = self._model, self._found, self.scenario.currentText()
        if not found or not name:
            return
        before, after = self.sides = sides_of(model, found, name)
        changed = {process.id for process in pages_that_differ(before.model, after.model)}
        names = {each.id: each.name for side in self.sides for each in side.model.processes}
        pages = [(f"{title} (changed)" if key in changed else title, key) for key, title in names.items()]
        self._page.offer([("Main page", None), *pages], self._page_id if self._page_id in names else None)
        self._page.setVisible(bool(pages))
        aspect = self.picture.width() / max(self.picture.height(), 1)
        drawing = comparison_drawing(before, after, self._page_id, footnote_for(before, after), aspect=aspect)
        shown = (model, found.baseline, name, self._page_id)
        self.picture.show_drawing(drawing, shown != self._shown)
        self._shown = shown
        self._caption.setText(f"Means of {format_replications(found)}, with 95% intervals")
        self._remarks.setText("\n".join(said := remarks(found, most=1)[:3]))
        self._remarks.setVisible(bool(said))
        pair = (found[found.baseline], found[name])

        def cell(place: int, at: int) -> Cell:
            return response_cell(model, pair[place], found.responses[at - 1]) if at else name_cell(pair[place], found)

        self.table.show_rows(["Scenario", *(heading_of(model, each) for each in found.responses)], 2, cell)

    def export(self) -> None:
        if self._found and (name := self.scenario.currentText()):
            svg = scenario_svg(self._model, self._found, name, self._page_id).encode()
            export(self._window, "Export the picture", "SVG picture", ".svg", lambda path: write_atomically(path, svg))
