"""The dialog in which the author chooses and orders the parts of the report, and writes its summary."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from modeler.exchange.reports import FORMATS
from modeler.model.elements.report_plan import ReportPart, ReportPlan
from modeler.model.model import Model
from modeler.model.report_parts import part_title, report_parts, usual_parts
from modeler.ui.widgets.controls import Combo, column, label, named, ok_and_cancel, row, text_button
from modeler.ui.widgets.discard_guard import DISCARD, KEEP, ask_to_keep

_FORMAT_SETTING = "report format"
_PLACE = Qt.ItemDataRole.UserRole


class ReportDialog(QDialog):
    """Edits a model's `ReportPlan`. Both OK and Export accept it, and `wants_export` tells which."""

    def __init__(self, parent: QWidget, model: Model) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self._model, self._parts = model, list[ReportPart]()
        self.wants_export = False
        self.title, self.summary, self.parts = QLineEdit(model.report.title), QPlainTextEdit(), QListWidget()
        self.title.setPlaceholderText(model.name or "Simulation report")
        self.summary.setPlainText(model.report.summary)
        self.summary.setPlaceholderText("What you recommend, in your own words. The report opens with it.")
        self.summary.setTabChangesFocus(True)
        self.parts.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.parts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for widget, name in ((self.title, "title"), (self.summary, "summary"), (self.parts, "parts")):
            named(widget, name, name.capitalize())
        self._up = text_button("Move up", "up", partial(self._move, -1), flat=False)
        self._down = text_button("Move down", "down", partial(self._move, 1), flat=False)
        self._up.setShortcut(QKeySequence("Alt+Up"))
        self._down.setShortcut(QKeySequence("Alt+Down"))
        reset = text_button("Reset", "reset", lambda: self._show_parts(usual_parts(model)), flat=False)
        left = column(None, label("Parts, in order", "heading"), self.parts)
        left.addLayout(row(None, self._up, self._down, reset))
        right = column(None, label("Title", "heading"), self.title, label("Summary", "heading"), self.summary)
        sides = row(None, spacing=16)
        sides.addLayout(left, 2)
        sides.addLayout(right, 3)
        whole = column(self, spacing=12)
        whole.setContentsMargins(14, 12, 14, 12)
        whole.addLayout(sides)
        whole.addLayout(row(None, label("Format"), self._format_combo(), self._buttons()))
        self.parts.currentRowChanged.connect(self._enable_moves)
        self.parts.model().rowsMoved.connect(self._enable_moves)
        self._show_parts(report_parts(model))
        self._at_first = self.plan()
        self.resize(780, 580)

    def _format_combo(self) -> Combo:
        remembered = str(QSettings().value(_FORMAT_SETTING))
        self.suffix = remembered if remembered in FORMATS else next(iter(FORMATS))
        combo = Combo("format", "Format", self._choose_format)
        combo.offer([(kind[0].upper() + kind[1:], suffix) for suffix, kind in FORMATS.items()], self.suffix)
        combo.setMinimumContentsLength(18)
        return combo

    def _buttons(self) -> QDialogButtonBox:
        buttons = ok_and_cancel(self, super().reject)
        export = text_button("Export…", "export", self._export, flat=False)
        buttons.addButton(export, QDialogButtonBox.ButtonRole.ActionRole)
        return buttons

    def plan(self) -> ReportPlan:
        """What the dialog shows. Parts are listed only if they differ from the usual."""
        items = (self.parts.item(at) for at in range(self.parts.count()))
        parts = [
            replace(self._parts[item.data(_PLACE)], shown=item.checkState() == Qt.CheckState.Checked) for item in items
        ]
        chosen = () if parts == usual_parts(self._model) else tuple(parts)
        return ReportPlan(title=self.title.text().strip(), summary=self.summary.toPlainText().strip(), parts=chosen)

    def reject(self) -> None:
        """Escape and the close box ask before they drop changes."""
        answer = DISCARD if self.plan() == self._at_first else ask_to_keep(self)
        if answer == KEEP:
            self.accept()
        elif answer == DISCARD:
            super().reject()

    def _show_parts(self, parts: list[ReportPart]) -> None:
        self._parts = parts
        self.parts.clear()
        for place, part in enumerate(parts):
            title = part_title(self._model, part)
            says_kind = part.kind != "dashboard" or "dashboard" in title.lower()
            item = QListWidgetItem(title if says_kind else f"{title} (dashboard)", self.parts)
            item.setData(_PLACE, place)
            item.setCheckState(Qt.CheckState.Checked if part.shown else Qt.CheckState.Unchecked)
        self.parts.setCurrentRow(0)

    def _move(self, step: int) -> None:
        at = self.parts.currentRow()
        self.parts.insertItem(at + step, self.parts.takeItem(at))
        self.parts.setCurrentRow(at + step)
        self._enable_moves()

    def _enable_moves(self) -> None:
        self._up.setEnabled(self.parts.currentRow() > 0)
        self._down.setEnabled(0 <= self.parts.currentRow() < self.parts.count() - 1)

    def _choose_format(self, suffix: str) -> None:
        self.suffix = suffix
        QSettings().setValue(_FORMAT_SETTING, suffix)

    def _export(self) -> None:
        self.wants_export = True
        self.accept()
