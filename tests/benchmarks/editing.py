"""The first window, and opening, editing and exporting 2,000 blocks. All figures are processor time."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import quantiles

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from modeler.model.edits.renaming import rename
from modeler.model.elements.experiments import Scenario
from modeler.model.storage.writing import save
from modeler.ui.canvas import Canvas
from modeler.ui.shell.app import application
from tests.diagram import large_models
from tests.ui import driving
from tests.ui.scratch import scratch_window

SIZE = 2000
SHAPES = {
    "chain": large_models.chain,
    "nested": large_models.nested,
    "lanes": partial(large_models.nested, lanes=5),
    "fan": large_models.fan,
    "tangle": large_models.tangle,
}
FIRST_WINDOW = """
import os, modeler.cli.commands.open
from modeler.ui.shell.app import GALLERY, application, open_window
app = application()
open_window(GALLERY).repaint()
app.processEvents()
os._exit(0)
"""


def seconds_of_child(*arguments):
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], check=True)
    return sum(os.times()[2:4]) - before


def milliseconds(action):
    """Until the result is painted."""
    began = time.process_time()
    action()
    application().sendPostedEvents()
    return 1000 * (time.process_time() - began)


def frames(canvas, start):
    QTest.mousePress(canvas, driving.LEFT, driving.PLAIN, start)
    places = [start + QPoint(2 * step, 5 * step) for step in range(1, 31)]
    times = [milliseconds(partial(QTest.mouseMove, canvas, place)) for place in places]
    drop = milliseconds(partial(QTest.mouseRelease, canvas, driving.LEFT, driving.PLAIN, places[-1]))
    return quantiles(times, n=20)[-1], drop


def measure(window, path, in_scenario=False):
    document, canvas = window.document, window.part(Canvas)
    figures = {"open": milliseconds(partial(window.open_file, path))}
    if in_scenario:
        document.edit("Add", lambda model: replace(model, scenarios=(Scenario(name="To be"),)))
        figures["switch"] = milliseconds(partial(document.show_scenario, "To be"))
        for number, block in enumerate(document.model.blocks[5:10]):
            document.edit("Rename", partial(rename, element_id=block.id, new_name=f"Step {number}"))
    figures["check"] = milliseconds(document.check_now)
    block = next(block for block in document.model.blocks[SIZE // 2 :] if block.name.startswith("Activity"))
    canvas.centre_on(block.position)
    figures["select"] = milliseconds(partial(driving.click, window, block.name))
    figures["drag p95"], figures["drop"] = frames(canvas, driving.at(window, block.name))
    figures["undo"] = milliseconds(document.undo_stack.undo)
    figures["append"] = milliseconds(partial(driving.press_pad, window, "Append Activity"))
    later = []
    while canvas.page.is_rough:
        later.append(milliseconds(partial(canvas.preview, document.model)))
    figures["its later frames, longest"], figures["in all"] = max(later, default=0), sum(later)
    driving.type_text("Renamed", enter=False)
    figures["rename"] = milliseconds(partial(driving.type_text, ""))
    figures["delete"] = milliseconds(partial(driving.press, "Del"))
    figures["recheck"] = milliseconds(document.check_now)
    for name in ("pan p95", "pan all p95"):
        figures[name] = quantiles([milliseconds(partial(canvas.pan_by, QPointF(9, 5))) for _ in range(30)], n=20)[-1]
        milliseconds(canvas.fit)
    return figures


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder, scratch_window() as window:
        print(f"first window: {min(seconds_of_child('-c', FIRST_WINDOW) for _ in range(3)):.2f} s")
        for name in sys.argv[1:] or SHAPES:
            save(SHAPES[name](SIZE), path := Path(folder, f"{name}.pflow"))
            for title, in_scenario in ((name, False), (f"{name} in a scenario", True)):
                figures = measure(window, path, in_scenario)
                print(f"{title}, ms:", ", ".join(f"{what} {ms:.0f}" for what, ms in figures.items()))
                window.document.undo_stack.setClean()
            export = partial(seconds_of_child, "-m", "modeler", "export", path, "-o")
            exports = (f"{kind} {export(path.with_suffix(f'.{kind}')):.1f}" for kind in ("svg", "png", "pdf"))
            print(f"{name}, export in s:", ", ".join(exports))


if __name__ == "__main__":
    main()
