"""Shows how well a model fits an event log, and writes that as a report."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QMenu,
    QSizePolicy,
    QTableWidget,
    QTabWidget,
    QWidget,
)

from modeler.atomic_write import write_atomically
from modeler.exchange.logs.validation import wording
from modeler.exchange.logs.validation.content import validation_document, validation_report
from modeler.exchange.logs.validation.findings import Validation, Verdict
from modeler.exchange.reports import DOCUMENT_FORMATS
from modeler.exchange.reports.document import Paragraph, Section, Table
from modeler.exchange.reports.figure import Figure
from modeler.ui.exchange.exporting import answer_of
from modeler.ui.exchange.table_dialog import fill_table, plain_table
from modeler.ui.files.file_dialogs import choose_file_to_write, writing
from modeler.ui.help.manual import offer_help
from modeler.ui.panels.plotting.chart_view import ChartView
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import card, column, label, named, row, scrolling, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.messages import plain_tip

_ICONS = {"success": "check", "warning": "help", "error": "warning"}
_STYLES: dict[Verdict, str] = {"close": "", "may be chance": "warning", "differs": "error"}


def verdict_labels(found: Validation, most_points: int | None = None) -> list[QWidget]:
    headline = label(wording.headline(found), _STYLES[found.verdict], wrap=True)
    headline.setStyleSheet("font-weight: 600")
    named(headline, "verdict", "How well the model fits")
    return [headline, *(label(text, wrap=True) for text in wording.main_points(found)[:most_points])]


class ValidationDialog(QDialog):
    """The verdict, and a tab for each kind of figure. With `accepting`, a button of that text accepts the dialog."""

    def __init__(self, window: Window, found: Validation, accepting: str = "", is_default: bool = True) -> None:
        super().__init__(window)
        self._window, self.found = window, found
        self.setWindowTitle("Fit to the event log")
        offer_help(self, "event-logs")
        self.tabs = QTabWidget()
        for section in validation_document(found).sections[1:]:
            inks = {cells[-1].ink for item in section.items if isinstance(item, Table) for cells in item.rows}
            at = self.tabs.addTab(_page(section), section.title)
            if worst := next((ink for ink in ("error", "warning") if ink in inks), None):
                self.tabs.setTabIcon(at, icon(_ICONS[worst], worst))
        report = text_button("Save as a report", "report", bool, flat=False)
        report.setMenu(menu := QMenu(report))
        for suffix, kind in DOCUMENT_FORMATS.items():
            menu.addAction(f"As {kind}…", partial(self.save_report, suffix))
        buttons, kinds = QDialogButtonBox(), QDialogButtonBox.StandardButton
        default = buttons.addButton(kinds.Cancel if accepting and is_default else kinds.Close)
        default.setObjectName("cancel")
        if accepting:
            ok = buttons.addButton(accepting, QDialogButtonBox.ButtonRole.AcceptRole)
            ok.setObjectName("ok")
            default = ok if is_default else default
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        warnings = (label(text, "banner", wrap=True) for text in wording.unmatched(found))
        layout = column(self, *verdict_labels(found), *warnings, spacing=4)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.addSpacing(6)
        layout.addWidget(self.tabs, 1)
        layout.addSpacing(6)
        layout.addLayout(bottom := row(None, label(wording.basis(found), "muted", wrap=True), report, buttons))
        bottom.setStretch(0, 1)
        default.setDefault(True)
        default.setFocus()
        self.resize(1120, 620)

    def save_report(self, suffix: str) -> None:
        task, window = partial(validation_report, self.found, suffix), self._window
        name = f"{self.found.model or 'Model'} fit"
        if path := choose_file_to_write(window, "Save the fit", DOCUMENT_FORMATS[suffix], suffix, name):
            with writing(window, path):
                write_atomically(path, answer_of(window, "Writing the report…", task))
                window.tell(f"Exported {path}")


def _page(section: Section) -> QWidget:
    """A table stands beside its chart, or above one that has many columns."""
    tables = [_table(section.title, item) for item in section.items if isinstance(item, Table)]
    figures = [item for item in section.items if isinstance(item, Figure)]
    is_stacked = any(len(getattr(figure.chart, "categories", ())) > 20 for figure in figures)
    body = QBoxLayout(QBoxLayout.Direction.TopToBottom if is_stacked else QBoxLayout.Direction.LeftToRight)
    for table in tables:
        body.addWidget(table, 0 if is_stacked else 1)
        if is_stacked:
            table.setFixedHeight(36 + table.verticalHeader().length())
    for figure in figures:
        body.addWidget(_ChartCard(figure), 1)
    layout = column(page := QWidget(), spacing=8)
    layout.setContentsMargins(0, 8, 0, 0)
    layout.addLayout(body, 1 if body.count() else 0)
    for item in section.items:
        if isinstance(item, Paragraph):
            layout.addWidget(label(item.text, "muted" if item.style == "note" else "", wrap=True))
    if body.count():
        return page
    layout.addStretch(1)
    return scrolling(page)


def _table(title: str, content: Table) -> QTableWidget:
    table = plain_table(title.lower(), title)
    lines = ([*(cell.text for cell in cells), cells[-1].remark.capitalize()] for cells in content.rows)
    fill_table(table, [*content.headings, "Fit"], lines)
    header, right = table.horizontalHeader(), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    header.setStretchLastSection(False)
    header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.setWordWrap(False)
    for index in range(1, len(content.headings)):
        table.horizontalHeaderItem(index).setTextAlignment(right)
    for place, cells in enumerate(content.rows):
        table.item(place, 0).setToolTip(plain_tip(cells[0].text))
        table.item(place, len(cells)).setIcon(icon(_ICONS[cells[-1].ink], cells[-1].ink))
        for index in range(1, len(cells)):
            table.item(place, index).setTextAlignment(right)
    return table


class _ChartCard(QWidget):
    """A chart under its title. Beside that stands its caption, or the value of the bar under the pointer."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._figure, self._view, self._caption = figure, ChartView(), label(figure.caption, "muted")
        self._view.show_chart(figure.chart)
        self._view.pointed.connect(self._point)
        self._caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        frame, layout = card()
        layout.addLayout(top := row(None, label(figure.title, "heading"), self._caption, spacing=12))
        top.setStretch(1, 1)
        layout.addWidget(self._view, 1)
        column(self, frame)

    def _point(self, point: QPointF | None) -> None:
        tip = None if point is None else self._view.picture.tip_at(point.x(), point.y())
        self._caption.setText(tip or self._figure.caption)
