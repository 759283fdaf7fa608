"""The weekly grid of a schedule, on which hours are painted."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from modeler.model.elements.schedules import DAYS, Shift
from modeler.model.fields import field_named
from modeler.model.weekly_hours import DAY, WEEK, clock
from modeler.ui.forms import text_conversion
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor, EditorFactory
from modeler.ui.forms.editors.lists import ListEditor
from modeler.ui.forms.shift_painting import (
    Stretch,
    between,
    closed,
    joined,
    shifts_of,
    sums,
    tiers,
    units_text,
    week_of,
)
from modeler.ui.widgets.controls import Combo, column, label, named, row, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.theme import theme

_STEP = 30
_LEFT, _TOP, _RIGHT, _ROW = 38, 20, 10, 26
_TIERS_HEIGHT = 7
_CENTRE = Qt.AlignmentFlag.AlignCenter
_DRAGS = [("Dragging opens hours, or closes them", False), ("Dragging adds a shift, which may overlap", True)]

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
        self.handover = QCheckBox("Handover")
        self.handover.setToolTip(f"<p>For the shifts that you paint. {field_named(Shift, 'handover').help}</p>")
        named(self.handover, f"{place.name}:handover", "Paint shifts that bring new people")
        self._drag = Combo(f"{place.name}:drag", "What dragging does", lambda _: None)
        self._drag.offer(_DRAGS, False)
        self.grid = WeekGrid(self)
        self._total = label("", "muted")
        self._total.setObjectName(f"{place.name}:total")
        top = row(None, self._drag, label("Units"), self.brush, self.handover, spacing=8)
        top.setStretch(0, 1)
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

    @property
    def adds_shifts(self) -> bool:
        """Whether a drag adds a shift on top of those that are there."""
        return _DRAGS[self._drag.currentIndex()][1]

    def _fold(self, is_folded: bool) -> None:
        self._is_folded = is_folded
        self._toggle.setIcon(icon("right" if is_folded else "down", "accent"))
        self._list.setVisible(not is_folded)
        self.refresh()

    def unfold(self) -> None:
        self._fold(False)

    def refresh(self) -> None:
        stretches = self.grid.stretches = week_of(self.place.value)
        self.grid.update()
        open_times = list(sums(between(stretches, 0, WEEK)))
        notes = ["▸ marks a handover"] if any(stretch.handover for stretch in stretches) else []
        if any(len(present) > 1 for _, _, present in open_times):
            notes.append("Thin lines are the shifts that add up")
        notes.append(f"Open {sum(end - start for start, end, _ in open_times) / 60:g} hours a week")
        self._total.setText("  ·  ".join(notes))
        if not self._is_folded:
            self._list.refresh()


class WeekGrid(QWidget):
    """A week in half hours, on which dragging opens or closes hours. Shifts that overlap show their sum."""

    def __init__(self, editor: WeeklyEditor) -> None:
        super().__init__()
        self.stretches: list[Stretch] = []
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

    def _painted(self) -> list[Stretch]:
        """The week with the current drag applied. A drag that starts on hours like its own closes them."""
        stretches, editor = self.stretches, self._editor
        if not self._stroke:
            return stretches
        (day, step), (other_day, other_step) = self._stroke
        typed, handover = editor.brush.text().strip(), editor.handover.isChecked()
        units, pressed = text_conversion.read_expression(typed) if typed else None, day * DAY + step * _STEP
        is_closing = not editor.adds_shifts and any(
            (not typed or under.units == units) and (under.handover or not handover)
            for under in stretches
            if under.within(pressed, pressed + 1)
        )
        start, end = min(step, other_step) * _STEP, (max(step, other_step) + 1) * _STEP
        for midnight in range(min(day, other_day) * DAY, max(day, other_day) * DAY + 1, DAY):
            if not editor.adds_shifts:
                stretches = closed(stretches, midnight + start, midnight + end)
            if not is_closing:
                stretches = [*stretches, Stretch(midnight + start, midnight + end, units, handover)]
        return stretches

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
            stretches, self._stroke = self._painted(), None
            self._editor.place.set(shifts_of(stretches))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        stretches = joined(self._painted())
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
                self._paint_day(painter, day, between(stretches, day * DAY, (day + 1) * DAY))

    def _paint_day(self, painter: QPainter, day: int, parts: list[Stretch]) -> None:
        """Paints the sum of a day's shifts as bars and, where they overlap, each shift as a thin line below."""
        midnight, tier_of = day * DAY, tiers(parts)
        below = _TIERS_HEIGHT if any(tier_of) else 0
        for start, end, present in sums(parts):
            area = self.area(day, start - midnight, end - midnight).adjusted(0.5, 2 if below else 3, -0.5, -2 - below)
            mark = "▸ " if any(part.handover and part.start == start for part in present) else ""
            hours, units = f"{clock(start - midnight)}–{clock(end - midnight)}", units_text(present)
            texts = [f"{hours} · {units}", units] if units else [hours]
            self._paint_bar(painter, area, [mark + text for text in (*texts, "")])
        for part, tier in zip(parts, tier_of, strict=True) if below else ():
            area, pitch = self.area(day, part.start - midnight, part.end - midnight), below / (max(tier_of) + 1)
            line = QRectF(area.left() + 1, area.bottom() - below - 1 + tier * pitch, area.width() - 2, pitch * 0.6)
            painter.fillRect(line, theme.colour("outline"))

    def _paint_bar(self, painter: QPainter, area: QRectF, texts: list[str]) -> None:
        """Paints a bar with the first of the texts that fits."""
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("primary"))
        painter.drawRoundedRect(area, 4, 4)
        painter.setPen(theme.colour("on_accent"))
        fitting = (text for text in texts if self.fontMetrics().horizontalAdvance(text) < area.width() - 1)
        painter.drawText(area, _CENTRE, next(fitting, ""))
