"""The choices of how a run is shown on the diagram."""

from msgspec.structs import replace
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
        self._colours: object = None
        self._heat = window.add_action(
            "Run", "&Heat map of waiting", self.changed.emit, shortcut="Ctrl+Shift+H", checked=False, group=60
        )
        self._menu = window.menus.menu("Run/Colour tokens by", group=60)
        self._menu.aboutToShow.connect(self._offer_labels)
        window.document.changed.connect(self._follow_model)

    @property
    def shows_heat(self) -> bool:
        return self._heat.isChecked()

    def colour_by(self, label: str | None) -> None:
        """Saves the label in the model. Colours that were chosen for the values of another label are dropped."""
        model = self._document.model
        colours = () if label and model.colour_by not in (None, label) else model.token_colours
        self._document.edit("Colour tokens", lambda _: replace(model, colour_by=label, token_colours=colours))

    def _follow_model(self) -> None:
        model = self._document.model
        if self._colours != (colours := (model.colour_by, model.token_colours, model.token_icon)):
            self._colours = colours
            self.changed.emit()

    def _offer_labels(self) -> None:
        self._menu.clear()
        for label in (None, *sorted(KnownNames(self._document.model, self._document.data).labels_set, key=natural_key)):
            entry = self._menu.addAction("What they are doing" if label is None else as_written(label))
            entry.setCheckable(True)
            entry.setChecked(label == self._document.model.colour_by)
            entry.triggered.connect(lambda _checked=False, label=label: self.colour_by(label))
        self._menu.addSeparator()
        self._menu.addAction(
            "Choose colours and icons…", lambda: self._document.dialog_requested.emit(None, ("colour_by",))
        )
