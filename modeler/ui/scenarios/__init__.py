"""Editing a scenario on the canvas: the picker in the toolbar, the marks of its changes, and numbers to sweep."""

from modeler.ui.scenarios.changes import Changes
from modeler.ui.scenarios.picker import ScenarioPicker
from modeler.ui.scenarios.sweeping import Sweeping
from modeler.ui.shell.window import Window

__all__ = ["Changes", "ScenarioPicker", "install"]


def install(window: Window) -> None:
    ScenarioPicker(window)
    Changes(window)
    Sweeping(window)
