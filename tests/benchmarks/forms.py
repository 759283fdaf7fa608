"""The check, the expected load, renaming and the forms, on 2,000 activities. All figures are processor time."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.fields import with_value
from modeler.model.loads import expected_loads
from modeler.model.storage.reading import from_data
from modeler.ui.forms.block_grid import BlockGrid
from modeler.ui.forms.dialog import open_dialog
from modeler.ui.run import Runner
from modeler.ui.shell.app import application
from tests.engine.models import activity, arrivals, block, flow, model, sink
from tests.ui import filling
from tests.ui.scratch import scratch_window

SIZE, ROWS = 2000, 50_000


def line_with_rework():
    source = block("source", "In", every="exponential(50)", labels={"weight": "uniform(1, 2)"})
    steps = [activity(f"Step {i}", f"exponential({1 + i / SIZE}) * weight", f"R{i % 100}") for i in range(SIZE)]
    data = model(
        [source, *steps, sink()],
        [arrivals(0, name="Listed"), "Out"],
        resources=[{"name": f"R{i}"} for i in range(100)],
        run={"until": 1000},
    )
    for place in range(10, SIZE, 10):
        data["flows"][place]["chance"] = 9
        data["flows"].append(flow(f"Step {place - 1}", f"Step {place - 5}", chance=1))
    return from_data(data)


def report(title, action):
    began = time.process_time()
    result = action()
    application().processEvents()
    print(f"{title:<46}{1000 * (time.process_time() - began):7.0f} ms")
    return result


def longest_pause(title, action, is_done):
    pauses, began = [], time.thread_time()
    action()
    while not pauses or not is_done():
        application().processEvents()
        pauses.append(time.thread_time() - began)
        time.sleep(0.005)
        began = time.thread_time()
    print(f"{title:<46}{1000 * max(pauses):7.0f} ms at most between events")


def large_file(window, folder):
    (folder / "in.csv").write_text("time,size,kind\n" + "".join(f"{i},{i % 97}.5,k{i % 5}\n" for i in range(10**6)))
    document, runner = window.document, window.part(Runner)
    document.load(from_data(model([block("source", "In", file="in.csv"), activity("A", "size"), sink()])), None, folder)
    longest_pause("First check of a million arrivals", document.check_now, lambda: not document.data.unread)
    longest_pause("Start their run", runner.step, lambda: not runner.is_busy)


def main():
    large = line_with_rework()
    data, edited = load_data(large), with_value(large, ("blocks", 5, "duration"), 3)
    application()
    report("First check", lambda: check(large, data))
    report("Check after an edit", lambda: check(replace(edited), data))
    report("First expected loads", lambda: expected_loads(large, data))
    report("Expected loads after an edit", lambda: expected_loads(edited, data))
    report("Rename a block", lambda: rename(large, "Step 777", "Other"))
    report("Rename a label that every block reads", lambda: rename_value(large, "label", "weight", "mass"))
    with scratch_window() as window:
        document = window.document
        document.load(large)
        document.check_now()
        application().processEvents()
        report("Select the first activity", lambda: document.select(["Step 1"]))
        report("Select another", lambda: document.select(["Step 2"]))
        report("Enter a duration", lambda: filling.fill(filling.quick(window), "duration", "4"))
        report("Open an activity's dialog", lambda: open_dialog(window, document, "Step 2")).abandon()
        grid = report("Open the grid of all activities", lambda: BlockGrid(window, document))
        report(f"Paste {SIZE:,} durations", lambda: grid.cells.paste(0, 1, [[str(i)] for i in range(SIZE)]))
        grid.abandon()
        dialog = open_dialog(window, document, "Listed")
        QGuiApplication.clipboard().setText("time\tsize\n" + "".join(f"{i}\t{i % 97}.5\n" for i in range(ROWS)))
        rows = filling.field(dialog, "rows")
        report(f"Paste {ROWS:,} arrivals", rows.paste)
        report("Change one of them", lambda: rows.cells.put({(7, 1): "3"}))
        dialog.abandon()
        with TemporaryDirectory() as folder:
            large_file(window, Path(folder))


if __name__ == "__main__":
    main()
