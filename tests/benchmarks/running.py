"""Frames, steps back and memory while a model runs in the window. Give it a screen: QT_QPA_PLATFORM=xcb.

Times are processor time unless they say otherwise. Arguments choose among: frames, examples, back, memory, crowd.
"""

import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from PySide6.QtCore import QPointF, Qt, QTimer

from modeler.assets import RESOURCES
from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load as load_file
from modeler.model.storage.writing import to_data
from modeler.ui.canvas import Canvas
from modeler.ui.panels.plotting.pinning import pin
from modeler.ui.shell.app import application
from modeler.ui.shell.window import PANELS
from tests.debugger.sessions import queue
from tests.engine.models import activity, block, model, sink
from tests.ui.driving import answering, press
from tests.ui.running import load, panel, spin, wait_until
from tests.ui.scratch import scratch_window

SECONDS = 5


def factory():
    """Fifteen closed lines of twenty blocks, with 510 tokens."""
    lines = [
        [
            block("source", f"In {row}", population=34),
            *(activity(f"Step {row}.{at}", "exponential(1)", capacity=1) for at in range(18)),
            sink(f"Out {row}"),
        ]
        for row in range(15)
    ]
    for row, line in enumerate(lines):
        for at, each in enumerate(line):
            each["position"] = [150 * at, 120 * row]
    return model(*lines, run={"until": 1e10})


def example(name):
    data = to_data(load_file(RESOURCES / "examples" / f"{name}.pflow"))
    return data | {"run": {"until": 1e9}}


def speed_of(view, wait):
    """Activations for each second of the processor, and of the wall clock."""
    fired, cpu, wall = view.fired, time.process_time(), time.perf_counter()
    wait()
    done = view.fired - fired
    return done / (time.process_time() - cpu), done / (time.perf_counter() - wall)


def speed_alone(snapshot):
    with Simulation(snapshot) as simulation:

        def run():
            end = time.perf_counter() + SECONDS / 2
            while time.perf_counter() < end:
                simulation.advance(20_000)

        return speed_of(simulation.view, run)


def watch_frames(runner, signal):
    """All that the window's thread does from one signal to the next counts as that frame."""
    marks = []
    signal.connect(mark := lambda: marks.append(time.thread_time()))
    speed = speed_of(runner.session.now.view, lambda: spin(SECONDS))
    signal.disconnect(mark)
    frames = [1000 * (after - before) for before, after in pairwise(marks)]
    return (
        speed,
        f"{len(frames) / SECONDS:4.0f}/s, median {median(frames):4.1f} ms, 95% {quantiles(frames, n=20)[-1]:4.1f} ms",
    )


def frames(window):
    runner, canvas = load(window, factory()), window.part(Canvas)
    pin(window, [("blocks", f"Step {row}.3", ("content", "staytime")[row % 2]) for row in range(4)], "time")
    runner.rush()
    panel(window, "Dashboard")
    spin(1)
    panning = QTimer(interval=16)
    panning.timeout.connect(lambda: canvas.pan_by(QPointF(4 if time.time() % 2 < 1 else -4, 0)))
    for title, zoom, pans in (("all in view", 0, False), ("at 50%", 0.5, False), ("at 50%, panning", 0.5, True)):
        canvas.zoom_to(zoom) if zoom else canvas.fit()
        alone = speed_alone(runner.snapshot) if runner.session else None
        panning.start() if pans else None
        speed, text = watch_frames(runner, panning.timeout if pans else runner.moved)
        shares = f"{speed[0] / alone[0]:.0%} of its speed alone ({speed[1] / alone[1]:.0%} by the wall clock)"
        print(f"flat out, {title:16} {text}; engine at {shares}")
    panning.stop()
    began = time.perf_counter()
    QTimer.singleShot(0, lambda: press("F5"))
    wait_until(lambda: not runner.is_busy)
    print(f"pause, until it is painted: {1000 * (time.perf_counter() - began):.0f} ms by the wall clock")
    runner.run()
    spin(0.5)
    print(f"animated, at 50%:          {watch_frames(runner, runner.moved)[1]}")
    runner.reset()


def longest_stall(action, seconds):
    """The longest that an event had to wait, for the window's thread or the engine's."""
    marks, ticks = [time.process_time()], QTimer(interval=2)
    ticks.timeout.connect(lambda: marks.append(time.process_time()))
    ticks.start()
    action()
    spin(seconds)
    ticks.stop()
    return 1000 * max(after - before for before, after in pairwise(marks))


def examples(window):
    """The first also pays for importing and building each panel."""
    titles = [title for title in PANELS if title != "Problems"]
    print(f"longest stall flat out, ms: {'start':>5}", *(f"{title[:6]:>6}" for title in titles))
    for file in sorted((RESOURCES / "examples").glob("*.pflow")):
        runner = load(window, example(file.stem))
        panel(window, "Charts")
        spin(0.5)
        start = longest_stall(runner.rush, 0.5)
        stalls = [longest_stall(partial(panel, window, title), 0.8) for title in titles]
        print(
            f"  {file.stem:25} {start:5.0f}", *(f"{ms:6.0f}" for ms in stalls), "" if runner.is_running else "(ended)"
        )
        runner.reset()


def milliseconds(window, runner, action, clock=time.process_time):
    began = clock()
    action()
    wait_until(lambda: not runner.is_busy, 600)
    window.repaint()
    return 1000 * (clock() - began)


def back(window):
    models = {"one queue": queue("exponential(1)", "exponential(0.9)", 1e9), "300 blocks": factory()}
    models |= {name: example(name) for name in ("dock", "emergency-department", "job-shop")}
    for title, data in models.items():
        runner = load(window, data)
        panel(window, "Charts")
        with Simulation(take_snapshot(window.document.model)) as simulation:
            simulation.advance(activations=250_000)
            runner.seek(simulation.time)
        wait_until(lambda runner=runner: not runner.is_busy, 600)
        at_once = milliseconds(window, runner, runner.step_back)
        wait_until(lambda runner=runner: not runner.session.has_work(), 600)
        later = milliseconds(window, runner, runner.step_back)
        print(f"step back at 250,000 activations, {title:21} {at_once:4.0f} ms at once, {later:3.0f} ms after a pause")


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def memory(window):
    runner = load(window, example("dock"))
    pin(window, [("resources", "Forklift", "utilization")], "time")
    panel(window, "Charts")
    runner.rush()
    for fired in (10**5, 10**6, 10**7, 4 * 10**7) if IS_COMPILED else (10**4, 10**5, 10**6):
        wait_until(lambda fired=fired: runner.session.now.view.fired >= fired, 600)
        print(f"memory after {runner.session.now.view.fired:11,} activations: {megabytes():.0f} MB")
    runner.reset()


def crowd(window):
    runner = load(window, queue(0.001, 1, 1e6))
    with answering("Stay paused"):
        runner.rush()
        wait_until(lambda: not runner.is_busy, 600)
    print(f"with {runner.session.now.view.live_tokens:,} live tokens:")
    for title in ("Statistics", "Activations", "Summary", "Charts", "Tokens"):
        shown = milliseconds(window, runner, lambda title=title: panel(window, title))
        print(f"  {title:12} shown in {shown:4.0f} ms, a step {milliseconds(window, runner, runner.step):4.0f} ms")
    table = panel(window, "Tokens").table
    for title, action in {
        "scroll": table.scrollToBottom,
        "select all": table.selectAll,
        "sort": lambda: table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder),
        "filter": lambda: table.filter.setText("working"),
        "inspect": lambda: runner.select_token(900_000),
        "reset": runner.reset,
    }.items():
        print(f"  {title:12} {milliseconds(window, runner, action):4.0f} ms")


def main():
    with scratch_window() as window:
        print(f"engine {'compiled' if IS_COMPILED else 'interpreted'}, screen {application().platformName()}")
        for part in (frames, examples, back, memory, crowd):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(window)


if __name__ == "__main__":
    main()
