"""The Import panel: what the import of the open model assumed or left out. Each row leads to its element."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from modeler.exchange.imported import Imported
from modeler.exchange.logs.validation.findings import Validation
from modeler.ui.exchange.table_dialog import fill_table, make_plain
from modeler.ui.exchange.validation_dialog import ValidationDialog, verdict_labels
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import card, discard, row, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.messages import show_modal

_ICONS = {
    "Warning": ("warning", "warning"),
    "Left out": ("warning", "warning"),
    "Changed": ("edit", "muted"),
    "Assumed": ("info", "accent"),
    "Limit": ("info", "muted"),
}


class RemarkTable(QTableWidget):
    """Lists what an import assumed, changed or left out. `lines` are its rows, each with its element's id."""

    def __init__(self) -> None:
        super().__init__()
        make_plain(self, "remarks", "What the import assumed or left out")
        self.lines: list[tuple[str, str, str, str | None]] = []
        self.setShowGrid(False)
        self.horizontalHeader().hide()
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self._fitting = QTimer(self)
        self._fitting.setSingleShot(True)
        self._fitting.timeout.connect(self._fit_rows)
        bar = self.verticalScrollBar()
        for changed in (self.horizontalHeader().sectionResized, bar.valueChanged, bar.rangeChanged):
            changed.connect(lambda *_: self._fitting.start())

    def show_remarks(self, imported: Imported) -> None:
        self.lines = [("Limit", "The method", text, None) for text in imported.limits]
        self.lines += (
            (one.verdict, one.element, one.text[0].upper() + one.text[1:], one.element_id) for one in imported.remarks
        )
        minor = {one.element for one in imported.remarks if one.is_minor}
        self.lines.sort(key=lambda line: (line[1] in minor, list(_ICONS).index(line[0])))
        fill_table(self, ("", "Element", "How"), (line[:3] for line in self.lines))
        self.setColumnWidth(0, 104)
        self.setColumnWidth(1, 170 if imported.validation else 260)
        for place, (verdict, element, text, _) in enumerate(self.lines):
            look = ("info", "muted") if element in minor else _ICONS[verdict]
            self.setItem(place, 0, QTableWidgetItem(icon(*look), verdict))
            self.item(place, 2).setText(text)
        self._fitting.start()

    def _fit_rows(self) -> None:
        """Makes the rows in sight as high as their text. Measuring all would stall a list of thousands."""
        place = max(self.rowAt(0), 0)
        while place < self.rowCount() and self.rowViewportPosition(place) < self.viewport().height():
            self.setRowHeight(place, max(self.sizeHintForRow(place), self.verticalHeader().defaultSectionSize()))
            place += 1


class ImportLog(QWidget):
    """The panel that lists what an import assumed, changed or left out. It goes when another model is opened."""

    def __init__(self, window: Window, imported: Imported) -> None:
        super().__init__()
        self.setProperty("help_page", "event-logs" if imported.validation else "bpmn")
        self._document = window.document
        self._document.loaded.connect(self._leave)
        self.table = RemarkTable()
        self.table.show_remarks(imported)
        self.table.itemSelectionChanged.connect(self._reveal)
        fit = [_fit_card(window, imported.validation)] if imported.validation else []
        row(self, *fit, self.table).setContentsMargins(6, 6, 6, 6)
        window.add_panel("Import", self)
        window.show_panel(self)

    def _reveal(self) -> None:
        if self.table.currentRow() >= 0 and (element_id := self.table.lines[self.table.currentRow()][3]):
            self._document.reveal(element_id)

    def _leave(self) -> None:
        discard(self)


def _fit_card(window: Window, found: Validation) -> QWidget:
    frame, layout = card()
    frame.setFixedWidth(300)
    for text in verdict_labels(found, 1):
        layout.addWidget(text)
    layout.addWidget(text_button("Fit when imported…", "fit", lambda: show_modal(ValidationDialog(window, found))))
    layout.addStretch(1)
    return frame
