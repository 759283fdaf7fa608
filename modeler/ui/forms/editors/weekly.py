"""The weekly grid of a schedule, on which hours are painted."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from modeler.model.elements.schedules import DAYS
from modeler.model.weekly_hours import DAY, Staffed, clock, minutes_of, runs, shifts_of
from modeler.ui.forms import text_conversion
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor, EditorFactory
from modeler.ui.forms.editors.lists import ListEditor
from modeler.ui.widgets.controls import column, label, named, row, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.theme import theme

_STEP = 30
_LEFT, _TOP, _RIGHT, _ROW = 38, 20, 10, 24
_CENTRE = Qt.AlignmentFlag.AlignCenter

Slot = tuple[int, int]
"""A day, and a half hour of it."""


class WeeklyEditor(Editor):
    """The editor for a schedule's weekly hours: a grid to paint on, and a folded list of the exact shifts."""

    is_wide = speaks_for_itself = True

    def __init__(self, place: Place, editor_for: EditorFactory, with_list: bool = True) -> None:
        super().__init__(place)
        self.brush = QLineEdit()
        self.brush.setPlaceholderText("As the resource")
        self.brush.setFixedWidth(120)
        self.brush.setToolTip("Painted hours get this many units. If empty, the resource's own number counts.")
        named(self.brush, f"{place.name}:units", "Units to paint with")
        self.grid = WeekGrid(self)
        self._total = label("", "muted")
        top = row(None, label("Drag to open hours, and again to close them.", "muted"))
        top.addStretch()
        top.addWidget(label("Units"))
        top.addWidget(self.brush)
        layout, below = column(self, spacing=4), row(None)
        layout.addLayout(top)
        layout.addWidget(self.grid)
        layout.addLayout(below)
        self._list = ListEditor(place, editor_for)
        self._toggle = text_button("Exact times", f"{place.name}:more", lambda: self._fold(not self._is_folded))
        below.addWidget(self._toggle)
        below.addStretch()
        below.addWidget(self._total)
        layout.addWidget(self._list)
        self._toggle.setVisible(with_list)
        self._is_folded = True
        self._fold(True)

    def _fold(self, is_folded: bool) -> None:
        self._is_folded = is_folded
        self._toggle.setIcon(icon("right" if is_folded else "down", "accent"))
        self._list.setVisible(not is_folded)
        self.refresh()

    def unfold(self) -> None:
        self._fold(False)

    def refresh(self) -> None:
        self.grid.minutes = minutes_of(self.place.value)
        self.grid.update()
        self._total.setText(f"Open {sum(map(bool, self.grid.minutes)) / 60:g} hours a week")
        if not self._is_folded:
            self._list.refresh()


class WeekGrid(QWidget):
    """A week in half hours, on which dragging opens or closes hours."""

    def __init__(self, editor: WeeklyEditor) -> None:
        super().__init__()
        self.minutes: list[Staffed] = []
        self._editor = editor
        self._stroke: tuple[Slot, Slot] | None = None
        named(self, f"{editor.place.name}:grid", "Weekly hours")
        self.setFixedHeight(_TOP + 7 * _ROW + 1)
        self.setMinimumWidth(380)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def area(self, day: int, start: int, end: int) -> QRectF:
        scale = (self.width() - _LEFT - _RIGHT) / DAY
        return QRectF(_LEFT + start * scale, _TOP + day * _ROW, (end - start) * scale, _ROW)

    def _slot(self, point: QPointF) -> Slot:
        step = int((point.x() - _LEFT) / self.area(0, 0, _STEP).width())
        return max(0, min(6, int((point.y() - _TOP) // _ROW))), max(0, min(DAY // _STEP - 1, step))

    def _painted(self) -> list[Staffed]:
        """The week's minutes with the current drag applied. A drag that starts on hours like its own closes them."""
        minutes = list(self.minutes)
        if self._stroke:
            (day, step), (other_day, other_step) = self._stroke
            typed = self._editor.brush.text().strip()
            brush, under = (
                (text_conversion.read_expression(typed) if typed else None,),
                minutes[day * DAY + step * _STEP],
            )
            start, end = min(step, other_step) * _STEP, (max(step, other_step) + 1) * _STEP
            is_closing = under is not None and (under == brush or not typed)
            for midnight in range(min(day, other_day) * DAY, max(day, other_day) * DAY + 1, DAY):
                minutes[midnight + start : midnight + end] = [None if is_closing else brush] * (end - start)
        return minutes

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.area(0, 0, DAY).topLeft().y() <= event.position().y():
            self._editor.place.draft.flush()
            self._stroke = (self._slot(event.position()),) * 2
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._stroke = (self._stroke[0], self._slot(event.position()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            minutes, self._stroke = self._painted(), None
            self._editor.place.set(shifts_of(minutes))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        minutes = self._painted()
        with QPainter(self) as painter:
            whole = self.area(0, 0, DAY).united(self.area(6, 0, DAY))
            painter.fillRect(whole, theme.colour("field"))
            for hour in range(25):
                x = round(self.area(0, hour * 60, DAY).left())
                painter.setPen(theme.colour("control_border" if hour % 6 == 0 else "border"))
                painter.drawLine(x, _TOP, x, int(whole.bottom()))
                if hour % 2 == 0:
                    painter.setPen(theme.colour("muted"))
                    painter.drawText(QRectF(x - 15, 0, 30, _TOP), _CENTRE, str(hour))
            for day in range(8):
                painter.setPen(theme.colour("border" if day % 7 else "control_border"))
                painter.drawLine(_LEFT, _TOP + day * _ROW, int(whole.right()), _TOP + day * _ROW)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for day, name in enumerate(DAYS):
                painter.setPen(theme.colour("text"))
                painter.drawText(QRectF(0, _TOP + day * _ROW, _LEFT, _ROW), Qt.AlignmentFlag.AlignVCenter, name.title())
                for start, end, units in runs(minutes[day * DAY : (day + 1) * DAY]):
                    self._paint_run(painter, self.area(day, start, end), f"{clock(start)}–{clock(end)}", units)

    def _paint_run(self, painter: QPainter, area: QRectF, hours: str, units: object) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        painter.drawRoundedRect(area.adjusted(0.5, 3, -0.5, -2), 4, 4)
        texts = (
            [hours]
            if units is None
            else [f"{hours} · {text_conversion.format_value(units)}", text_conversion.format_value(units)]
        )
        painter.setPen(theme.colour("on_accent"))
        fitting = (text for text in texts if self.fontMetrics().horizontalAdvance(text) < area.width() - 2)
        painter.drawText(area, _CENTRE, next(fitting, ""))
