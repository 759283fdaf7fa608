"""Shows the expected load of resources and capacities on the canvas, while one draws."""

from PySide6.QtCore import QObject, QSettings

from modeler.model.loads import Load, expected_loads
from modeler.ui.canvas import Badge, Canvas
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.timers import delayed

_HIGH = 0.9
_SETTING = "show_loads"


def install(window: Window) -> None:
    LoadBadges(window)


def badge_for(load: Load) -> Badge:
    percent = "∞" if load.share > 99 else f"{load.share:.0%}" if not 0.995 <= load.share < 1 - 1e-9 else "99%"
    lane = f" in {load.lane}" if load.lane else ""
    tip = f"Expected load{lane}: {percent}. On average the work needs {load.needed:.3g} of {load.offered:.3g}."
    if load.share >= 1 - 1e-9:
        return Badge(f"! expected {percent}", "error", f"{tip} The queue will keep growing, unless tokens give up.")
    return Badge(f"expected {percent}", "warning" if load.share >= _HIGH else "muted", tip)


class LoadBadges(QObject):
    """Keeps the badges of expected load up to date after each check, unless the View menu switches them off.

    They are hidden while the diagram shows a run of the model as it is, so that nobody takes them for its results.
    """

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._document, self._canvas = window.document, window.part(Canvas)
        self._runner, self._badges = window.part(Runner), dict[str, Badge]()
        is_on = bool(QSettings().value(_SETTING, True, bool))
        self._switch = window.add_action("View", "Expected &load", self._toggle, checked=is_on, group=60)
        self._soon = delayed(self, 20, self._work_out)  # Apart from the check, or the two would make one long pause.
        self._document.problems_changed.connect(self._soon.start)
        self._document.loaded.connect(self._clear)
        self._runner.state_changed.connect(self._show)

    def _toggle(self) -> None:
        QSettings().setValue(_SETTING, self._switch.isChecked())
        self._document.check_now()

    def _clear(self) -> None:
        self._badges = {}
        self._show()

    def _work_out(self) -> None:
        model = self._document.model
        loads = expected_loads(model, self._document.data) if self._switch.isChecked() else {}
        self._badges = {element_id: badge_for(load) for element_id, load in loads.items()}
        self._show()

    def _show(self) -> None:
        runner = self._runner
        shows_run = runner.snapshot is not None and (runner.is_running or not runner.is_stale)
        self._canvas.set_badges("load", {} if shows_run else self._badges)
