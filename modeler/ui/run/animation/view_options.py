"""The choices of how a run is shown on the diagram."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from modeler.model.checks.known_names import KnownNames
from modeler.model.natural_order import natural_key
from modeler.ui.shell.window import Window
from modeler.ui.widgets.messages import as_written


class ViewOptions(QObject):
    """The Run menu's options for drawing a run: the heat map, and the label that colours tokens."""

    changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._document = window.document
        self.label: str | None = None
        """The label by whose values tokens are coloured. Without one, their colour tells what they are doing."""
        self._heat = window.add_action(
            "Run", "&Heat map of waiting", self.changed.emit, shortcut="Ctrl+Shift+H", checked=False, group=60
        )
        self._menu = window.menus.menu("Run/Colour tokens by", group=60)
        self._menu.aboutToShow.connect(self._offer_labels)
        window.document.loaded.connect(partial(self.colour_by, None))

    @property
    def shows_heat(self) -> bool:
        return self._heat.isChecked()

    def colour_by(self, label: str | None) -> None:
        self.label = label
        self.changed.emit()

    def _offer_labels(self) -> None:
        self._menu.clear()
        for label in (None, *sorted(KnownNames(self._document.model, self._document.data).labels_set, key=natural_key)):
            entry = self._menu.addAction("What they are doing" if label is None else as_written(label))
            entry.setCheckable(True)
            entry.setChecked(label == self.label)
            entry.triggered.connect(lambda _checked=False, label=label: self.colour_by(label))
