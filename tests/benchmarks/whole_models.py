"""Whole models in the window, against the engine alone. Give it a screen, and files or else it takes the examples.

Speeds are by the processor's time, and the pause and the steps back by the clock.
"""

import json
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from modeler.engine.simulation import Simulation
from modeler.model.fields import with_value
from modeler.model.snapshot import take_snapshot
from modeler.ui.run.runner import Runner
from tests.benchmarks.commands import seconds
from tests.benchmarks.engine import EXAMPLES
from tests.benchmarks.running import milliseconds, speed_of
from tests.ui.running import spin, wait_until
from tests.ui.scratch import scratch_window

SECONDS = 3
wall_milliseconds = partial(milliseconds, clock=time.perf_counter)


def measure(window, file):
    """Runs without an end, so that each model takes long enough to be timed."""
    window.open_file(file)
    window.document.edit("Endless", lambda model: with_value(model, ("run", "until"), 1e8))
    runner = window.part(Runner)
    runner.rush()
    wait_until(lambda: runner.session and runner.session.now.view.fired, 60)
    spin(0.5)
    view = runner.session.now.view
    first, in_window = view.fired, speed_of(view, lambda: spin(SECONDS))[0]
    pause = wall_milliseconds(window, runner, runner.pause)
    last, end = view.fired, view.clock
    with Simulation(take_snapshot(window.document.model, file.parent)) as simulation:
        simulation.advance(activations=first)
        alone = speed_of(simulation.view, lambda: simulation.advance(activations=last - first))[0]
    backs = [wall_milliseconds(window, runner, runner.step_back)]
    for share in (0.9, 0.5, 0.1):
        wall_milliseconds(window, runner, lambda share=share: runner.seek(share * end))
        backs.append(wall_milliseconds(window, runner, runner.step_back))
    runner.reset()
    window.document.undo_stack.undo()
    share = f"{in_window / alone:.0%}" if last > first else "ended"
    print(f"{file.stem:<24}{alone / 1e6:8.2f}{share:>8}{pause:8.0f}{max(backs):8.0f}", flush=True)


def measure_against_command(window, file):
    """One run to its end time with its results. The command's time is less that of starting and of checking."""
    data = json.loads(file.read_text(encoding="utf-8"))
    data["run"] |= {"run_out": False, "replications": 1}
    (file := file.with_stem("to its end")).write_text(json.dumps(data), encoding="utf-8")
    command = seconds("-m", "modeler", "run", file, "--json") - seconds("-m", "modeler", "check", file)
    window.open_file(file)
    spin(1.5)
    runner, began = window.part(Runner), time.process_time()
    runner.rush()
    wait_until(lambda: runner.session and runner.session.now.view.fired and not runner.is_busy, 600)
    in_window = time.process_time() - began
    runner.reset()
    print(f"  To its end: {command:.2f} s by the command, {in_window:.2f} s in the window, {command / in_window:.0%}")


def main():
    print(f"{'Model':<24}{'M act/s':>8}{'Window':>8}{'Pause':>8}{'Back':>8}")
    with scratch_window() as window, tempfile.TemporaryDirectory() as folder:
        for file in map(Path, sys.argv[1:] or EXAMPLES):
            measure(window, copy := shutil.copytree(file.parent, Path(folder, file.stem)) / file.name)
            if sys.argv[1:]:  # An example ends too soon to be timed.
                measure_against_command(window, copy)


if __name__ == "__main__":
    main()
