"""Running the model in the window. Other features reach the run through `window.part(Runner)`."""

from modeler.ui.canvas import Canvas
from modeler.ui.run.animation.view_options import ViewOptions
from modeler.ui.run.breakpoints import Breakpoints
from modeler.ui.run.controls import Controls
from modeler.ui.run.engine_status import EngineStatus
from modeler.ui.run.keeper import Keeper
from modeler.ui.run.notices import Notices
from modeler.ui.run.runner import Runner
from modeler.ui.shell.window import Window

__all__ = ["Runner", "install"]


def install(window: Window) -> None:
    runner, view = Runner(window), ViewOptions(window)
    Controls(window, runner)
    Breakpoints(window, runner)
    EngineStatus(window)
    Notices(window, runner, Keeper(window, runner))

    def add_overlay() -> None:
        """Adds the overlay at the first run, since it needs the engine, which the first window should not wait for."""
        if runner.snapshot:
            from modeler.ui.run.animation.overlay import Overlay

            runner.state_changed.disconnect(add_overlay)
            Overlay(window.part(Canvas), runner, view)

    runner.state_changed.connect(add_overlay)
