"""The View menu's choice of theme and layout, and the About box."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMessageBox

from modeler import __version__
from modeler.ui.shell.window import Window
from modeler.ui.widgets.theme import CHOICES, theme


def install(window: Window) -> None:
    window.menus.menu("View/Theme", group=90)
    themes = QActionGroup(window)
    for choice, text in zip(CHOICES, ("Follow the &system", "&Light", "&Dark"), strict=True):
        action = window.add_action("View/Theme", text, partial(theme.choose, choice), checked=theme.choice == choice)
        themes.addAction(action)
    window.add_action("View", "Reset the window layout", window.workspace.reset_layout, group=90)
    window.add_action("Help", "&About Process Modeler", partial(_about, window), group=90)


def _about(window: Window) -> None:
    QMessageBox.about(
        window,
        "About Process Modeler",
        f"<h3>Process Modeler {__version__}</h3>"
        "<p>Draw a process, simulate it, and see why things wait.</p><p>Free software under the MIT licence.</p>",
    )
