"""How much faster two jobs are than one, and how memory grows with replications. It needs an idle machine."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from tests.analysis.queues import clinic_data


def measure(model, *options):
    """Seconds, peak megabytes of the largest process, and the output."""
    started = perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "modeler", "experiment", model, *options], stdout=subprocess.PIPE
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output


def main():
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "clinic.pflow"
        model.write_text(json.dumps(clinic_data()))
        for title, until, replications in (("long", 4_000_000, 20), ("short", 20_000, 3000)):
            options = ("--json", "--sweep", "nurses=4..4", "--until", str(until), "--replications", str(replications))
            (one, _, alone), (two, _, shared) = (measure(model, *options, "--jobs", jobs) for jobs in "12")
            same = "identical" if alone == shared else "DIFFERENT"
            print(f"2 × {replications:,} {title} replications: {one:.1f} s with one job, {two:.1f} s with two", end="")
            print(f" ({one / two:.2f} times as fast), results {same}")
        for replications in (100, 1000, 10_000):
            megabytes = measure(model, "--replications", str(replications), "--jobs", "1")[1]
            print(f"{replications:,} replications: {megabytes:.1f} MB")


if __name__ == "__main__":
    main()
