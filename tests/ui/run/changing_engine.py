"""Works in a window on the engine's source, lets the compiled engine appear, and checks that nothing is lost.

Where none is built, the source is imported a second time in its place.
"""

import sys

from msgspec.structs import replace
from PySide6.QtWidgets import QLabel

from modeler import engine_loading
from modeler.assets import RESOURCES


def main():
    is_built = engine_loading.is_built()
    engine_loading.is_built = lambda: False

    from modeler.model.storage.reading import load
    from modeler.ui.run import Runner
    from tests.ui.driving import choose
    from tests.ui.running import go_to, settle, spin, wait_until
    from tests.ui.scratch import scratch_window

    def engine():
        return sys.modules["modeler.engine.simulation"]

    def look_at_every_panel():
        for index in range(window.panels.count()):
            window.panels.setCurrentIndex(index)
            spin(0)

    def results_at_the_end():
        runner.rush()
        wait_until(lambda: settle(window).session.final_results)
        return runner.results()

    with scratch_window() as window:
        runner, label = window.part(Runner), window.findChild(QLabel, "engine")
        window.replace_model(load(RESOURCES / "examples" / "dock.pflow"))
        window.document.edit("Rename", lambda model: replace(model, name="Harbour"))
        at_the_end = results_at_the_end()
        go_to(window, 200).select_token(3)
        look_at_every_panel()
        old, place, midway = engine(), settle(window).session.now.place, runner.results()
        assert not old.IS_COMPILED and label.text() == "Engine: compiling"

        engine_loading.is_built = lambda: True
        wait_until(lambda: label.text() == "Engine: compiled")
        assert (settle(window).session.now.place, runner.results(), runner.token) == (place, midway, 3)
        assert engine() is not old and is_built == engine().IS_COMPILED
        assert sys.modules["modeler.debugger.playback"].Simulation is engine().Simulation
        look_at_every_panel()
        assert results_at_the_end() == at_the_end

        runner.reset()
        runner.run()
        with runner.closed_meanwhile():
            assert not runner.is_running
        wait_until(lambda: runner.is_running)
        runner.pause()

        assert (window.document.model.name, window.isWindowModified()) == ("Harbour", True)
        choose(window, "Edit", "Undo")
        assert window.document.model.name == "Loading dock"


if __name__ == "__main__":
    main()
