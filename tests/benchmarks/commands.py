"""The processor time of the commands and the Python API, start-up included, on each example and a large model."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from modeler.assets import RESOURCES
from tests.benchmarks.engine import stations

COMMANDS = {
    "run": ["run"],
    "traced": ["run", "--trace", os.devnull],
    "logged": ["run", "--event-log", os.devnull],
    "experiment": ["experiment", "--jobs", "1"],
}


def seconds(*arguments):
    before = os.times()
    subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def report(title, path, *options):
    times = {name: seconds("-m", "modeler", *command, path, *options) for name, command in COMMANDS.items()}
    if not options:
        times["API"] = seconds("-c", "import modeler, sys; modeler.load(sys.argv[1]).run()", path)
    print(f"{title}: " + ", ".join(f"{name} {time:.2f} s" for name, time in times.items()))


def main():
    examples = RESOURCES / "examples"
    for path in sorted(examples.glob("*.pflow")):
        report(path.stem, path)
    report("dock, 500 replications", examples / "dock.pflow", "--replications", 500, "--jobs", 1)
    report("job-shop, for 1,000,000 minutes", examples / "job-shop.pflow", "--until", 1e6)
    with tempfile.TemporaryDirectory() as folder:
        (large := Path(folder) / "large.pflow").write_text(json.dumps(stations(20, 2000)))
        report("2,000 stations", large)


if __name__ == "__main__":
    main()
