"""The dock of the token inspector, which comes forward with a token and steps back for an element."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDockWidget

from modeler.ui.panels.base import PanelSlot
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window

ADVICE = "While the model runs or is paused, click a token to see what it holds, why it waits and where it has been."


class TokenDock(QObject):
    """Raises the token inspector's dock when a token is chosen, and the Properties dock when an element is."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._runner = window, runner
        self.slot = PanelSlot(window, runner, "modeler.ui.panels.inspector:InspectorPanel", ADVICE)
        self._dock = window.add_dock("Token", self.slot)
        runner.token_chosen.connect(self._come_forward)
        runner.token_changed.connect(self._follow_token)
        window.document.selection_changed.connect(self._follow_selection)

    def _come_forward(self) -> None:
        self._dock.show()
        self._dock.raise_()

    def _follow_token(self) -> None:
        if self._runner.token is None:
            self._step_back()

    def _follow_selection(self) -> None:
        """Raises the Properties dock, unless the element was selected by a link in the inspector."""
        if self._window.document.selection and not self.slot.underMouse():
            self._step_back()

    def _step_back(self) -> None:
        if properties := self._window.findChild(QDockWidget, "Properties"):
            assert isinstance(properties, QDockWidget)
            properties.raise_()
