"""Two jobs against one (which needs an idle machine), memory, the coverage of intervals, and the optimiser's aim."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from tests.analysis.queues import clinic, clinic_data, mean_queue

_QUEUE = "blocks.Treat.waiting.mean"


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


def coverage(trials=400):
    study = clinic(nurses=4, until=10_000, warmup=500, replications=10).changed(responses={"Queue": _QUEUE})
    found = (study.changed(seed=seed).experiment(jobs=1)["Base"].responses["Queue"] for seed in range(trials))
    covered = sum(abs(each.mean - mean_queue(4, 4)) <= each.half_width for each in found)
    print(f"Intervals that cover the M/M/4 queue's known length: {covered} of {trials}")


def aim(seeds=20):
    best = min(range(1, 61), key=lambda nurses: 10 * nurses + 50 * mean_queue(nurses, 4))
    study = clinic(until=3000, warmup=200).changed(responses={"Queue": _QUEUE, "Cost": "10 * nurses + 50 * Queue"})
    found = (
        study.changed(seed=seed).optimise({"nurses": (1, 60)}, minimise="Cost", trials=20) for seed in range(seeds)
    )
    hits = sum(each.best == {"nurses": best} for each in found)
    print(f"Searches of 20 trials that find the best of 60 staffings: {hits} of {seeds}")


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
    coverage()
    aim()


if __name__ == "__main__":
    main()
