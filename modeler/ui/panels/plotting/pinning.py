"""Putting figures on the dashboard."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from modeler.analysis.results.readings import Readings
from modeler.model.elements.dashboards import Dashboard, Pin, Show
from modeler.model.fields import FigurePath, with_value
from modeler.model.model import Model
from modeler.ui.shell.window import Window
from modeler.ui.widgets.icons import icon

SHOWS: dict[Show, str] = {"time": "over time", "histogram": "as a histogram", "tile": "as a tile"}
_CURRENT = "current_dashboard"


def current_dashboard(window: Window) -> int:
    """The index of the dashboard on show, which gets new pins."""
    return max(min(window.property(_CURRENT) or 0, len(window.document.model.dashboards) - 1), 0)


def choose_dashboard(window: Window, place: int) -> None:
    window.setProperty(_CURRENT, place)


def shows_for(readings: Readings, path: FigurePath) -> list[Show]:
    """The ways in which a figure can be shown. A single number, such as a count, has no histogram."""
    return [show for show in SHOWS if show != "histogram" or readings.keeps_history(path)]


def pin(window: Window, paths: Sequence[FigurePath], show: Show, skips_closed: bool = False) -> None:
    add_to_dashboard(window, [Pin(figure=path, show=show, skips_closed=skips_closed) for path in paths])


def add_to_dashboard(window: Window, added: Sequence[Pin]) -> None:
    place = current_dashboard(window)

    def change(model: Model) -> Model:
        model = model if model.dashboards else with_value(model, ("dashboards",), (Dashboard(),))
        pins = dict.fromkeys([*model.dashboards[place].pins, *added])
        return with_value(model, ("dashboards", place, "pins"), tuple(pins))

    window.document.edit("Pin to the dashboard", change)
    window.tell("Pinned to the Dashboard, which is saved with the model.")


def add_pins(
    menu: QMenu, window: Window, readings: Readings, paths: Sequence[FigurePath], skips_closed: bool = False
) -> None:
    for show, words in SHOWS.items():
        able = [path for path in paths if show in shows_for(readings, path)]
        add = partial(pin, window, able, show, skips_closed and show == "time")
        menu.addAction(icon("pin"), f"Pin {words}", add).setEnabled(bool(able))
    menu.addSeparator()
