"""The first thing that a user sees: examples, recent files, and the way to a new model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from modeler.assets import RESOURCES
from modeler.model.model import Model
from modeler.model.storage.reading import load
from modeler.ui.files.example_card import CARD_SIZE, ExampleCard
from modeler.ui.files.file_dialogs import recent_files
from modeler.ui.files.file_menu import Files
from modeler.ui.shell.window import MODEL_VIEW, Window
from modeler.ui.widgets import icons
from modeler.ui.widgets.messages import as_written, plain_tip
from modeler.ui.widgets.theme import styled
from modeler.ui.widgets.timers import delayed

GALLERY = "Gallery"
EXAMPLES = RESOURCES / "examples"

_SIDE_WIDTH, _SPACING = 264, 16


def examples() -> list[Model]:
    """The example models, the simplest first."""
    return sorted(map(load, sorted(EXAMPLES.glob("*.pflow"))), key=lambda model: len(model.by_id))


class Gallery(QWidget):
    """The start view, with the examples, the recent files, and buttons for a new model and for opening one."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.cards: list[ExampleCard] = []
        self._recent, self._grid = QVBoxLayout(), QGridLayout()
        self._back = self._button("Back to your model", "left", partial(window.show_view, MODEL_VIEW))
        self._drawing = delayed(self, 10, self._draw_next_thumbnail)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._side())
        layout.addWidget(self._example_area())

    def _button(self, text: str, icon: str, slot: Callable[[], object], variant: str = "") -> QPushButton:
        button = styled(
            QPushButton(icons.icon(icon, "on_accent" if variant == "primary" else "muted"), f" {text}"), variant
        )
        button.setIconSize(QSize(17, 17))
        button.setMinimumHeight(28 if variant == "row" else 36)
        button.clicked.connect(lambda: slot())
        return button

    def _side(self) -> QWidget:
        side, files, logo = styled(QWidget(), "panel"), self._window.part(Files), QLabel()
        side.setFixedWidth(_SIDE_WIDTH)
        logo.setPixmap(QApplication.windowIcon().pixmap(QSize(52, 52), self.devicePixelRatioF()))
        motto = styled(QLabel("Draw a process, simulate it, and see why things wait."), "muted")
        motto.setWordWrap(True)
        self._new = self._button("New model", "add", files.new, "primary")
        column = QVBoxLayout(side)
        column.setContentsMargins(24, 28, 24, 20)
        column.setSpacing(8)
        for label in (logo, styled(QLabel("Process Modeler"), "title"), motto):
            column.addWidget(label)
        column.addSpacing(16)
        for button in (self._new, self._button("Open a file…", "open", files.choose_and_open), self._back):
            column.addWidget(button)
        column.addSpacing(18)
        column.addWidget(styled(QLabel("Recent"), "heading"))
        self._recent.setSpacing(0)
        column.addLayout(self._recent)
        column.addStretch()
        return side

    def _example_area(self) -> QScrollArea:
        content, scroller = QWidget(), QScrollArea()
        column = QVBoxLayout(content)
        column.setContentsMargins(28, 24, 28, 24)
        column.addWidget(styled(QLabel("Start from an example"), "title"))
        column.addWidget(styled(QLabel("Each opens as a copy. Press F5 to run it, then change anything."), "muted"))
        column.addSpacing(10)
        self._grid.setSpacing(_SPACING)
        column.addLayout(self._grid)
        column.addStretch()
        scroller.setWidget(content)
        scroller.setWidgetResizable(True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        return scroller

    def showEvent(self, event: QShowEvent) -> None:
        if not self.cards:
            for model in examples():
                self.cards.append(card := ExampleCard(model, EXAMPLES))
                card.clicked.connect(partial(self._open_example, model))
            self._arrange()
        self._back.setVisible(bool(self._window.document.model.by_id))
        self._list_recent(recent_files()[:8])
        self._new.setFocus()
        self._drawing.start()

    def _open_example(self, model: Model) -> None:
        self._window.replace_model(model, folder=EXAMPLES)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        columns = max(1, (self.width() - _SIDE_WIDTH - 56) // (CARD_SIZE.width() + _SPACING))
        while self._grid.count():
            self._grid.takeAt(0)
        for place, card in enumerate(self.cards):
            self._grid.addWidget(card, place // columns, place % columns)
        for column in range(max(columns, self._grid.columnCount())):
            self._grid.setColumnStretch(column, column < columns)

    def _draw_next_thumbnail(self) -> None:
        """Loads one thumbnail and schedules the next, so that the window appears at once."""
        if card := next((card for card in self.cards if not card.page), None):
            card.load_thumbnail()
            self._drawing.start()

    def _list_recent(self, paths: list[Path]) -> None:
        while item := self._recent.takeAt(0):
            item.widget().deleteLater()
        for path in paths:
            name = self.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideMiddle, _SIDE_WIDTH - 90)
            button = self._button(as_written(name), "file", partial(self._window.open_file, path), "row")
            button.setToolTip(plain_tip(str(path)))
            self._recent.addWidget(button)
        if not paths:
            self._recent.addWidget(styled(QLabel("Models that you save appear here."), "muted"))


def install(window: Window) -> None:
    window.add_view(GALLERY, Gallery(window), listed=False)
    window.add_action("File", "&Examples…", partial(window.show_view, GALLERY), icon="home", group=10)
