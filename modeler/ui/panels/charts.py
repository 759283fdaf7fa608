"""The Charts panel: what is worth seeing of the selection, with nothing to set up."""

from PySide6.QtWidgets import QMenu

from modeler.debugger.default_charts import subjects_for
from modeler.debugger.session import Session
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.plotting.card_grid import CardGrid
from modeler.ui.panels.plotting.pinning import add_pins
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column


class ChartsPanel(LivePanel):
    """The panel that shows the default charts of the selected elements."""

    rest_seconds = 0.08

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.card_grid = CardGrid(runner)
        self.card_grid.menu_opening.connect(self._offer_pins)
        column(self, self.card_grid)
        self.document.selection_changed.connect(self.renew)

    def refresh(self, session: Session) -> None:
        model = session.snapshot.model
        selected = [model.by_id[key] for key in self.document.selection if key in model.by_id]
        self.card_grid.show_subjects(subjects_for(model, selected), session)

    def _offer_pins(self, menu: QMenu, place: int) -> None:
        if session := self.runner.session:
            add_pins(menu, self.main, session.now.readings, self.card_grid.cards[place].subject.paths)
