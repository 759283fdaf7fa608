"""Runs every benchmark, each in a process of its own: `python -m tests.benchmarks`."""

import subprocess
import sys

for name in (
    "engine",
    "sizes",
    "features",
    "stores",
    "conveyors",
    "commands",
    "running",
    "editing",
    "forms",
    "experiments",
    "exchange",
):
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
