"""Light and dark looks. Ask `theme.colour(role)` when painting, and paint again on `theme.changed`.

The roles are listed in `diagram/rendering/colours.py`. Widgets need no style of their own, but can ask for a
variant with `styled(widget, "muted")`; `resources/style/window.qss` lists the variants.
"""

import os
from string import Template
from typing import TypeVar

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from modeler.assets import RESOURCES
from modeler.diagram.rendering.colours import DARK, LIGHT, Colours, series_role

CHOICES = ("system", "light", "dark")

_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window,),
    "panel": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.Light),
    "stripe": (_Role.AlternateBase,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.BrightText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Link, _Role.LinkVisited, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
    "border": (_Role.Midlight, _Role.Mid),
    "control_border": (_Role.Dark, _Role.Shadow),
}


class Theme(QObject):
    """The light or dark colours in use. It styles the application, and signals when they change."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours: Colours = LIGHT
        self.choice = "system"
        self._started = False

    @property
    def is_dark(self) -> bool:
        return self.colours is DARK

    def colour(self, role: str, alpha: float = 1.0) -> QColor:
        colour = QColor(self.colours[role])
        colour.setAlphaF(alpha)
        return colour

    def series(self, index: int) -> QColor:
        return self.colour(series_role(index))

    def start(self) -> None:
        """Styles the application. The environment variable MODELER_THEME overrides the remembered choice."""
        if not self._started:
            self._started = True
            QApplication.setStyle("Fusion")
            QApplication.styleHints().colorSchemeChanged.connect(self._apply)
            self.choice = os.environ.get("MODELER_THEME") or str(QSettings().value("theme", "system"))
            self._apply()

    def choose(self, choice: str) -> None:
        self.choice = choice
        QSettings().setValue("theme", choice)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.choice == "dark" or (self.choice != "light" and system_is_dark) else LIGHT
        palette = QPalette()
        for role, targets in _PALETTE.items():
            for target in targets:
                palette.setColor(target, self.colour(role))
        for target in _PALETTE["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, target, self.colour("disabled"))
        QApplication.setPalette(palette)
        folder = RESOURCES / "style"
        sheet = Template((folder / "window.qss").read_text(encoding="utf-8"))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setStyleSheet(sheet.substitute(self.colours, images=folder.as_posix()))
        self.changed.emit()


theme = Theme()

W = TypeVar("W", bound=QWidget)


def styled(widget: W, variant: str) -> W:
    """Gives a widget one of the style sheet's variants, or with "" its usual look."""
    widget.setProperty("variant", variant)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget
