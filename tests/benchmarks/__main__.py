"""Runs every benchmark, each in a process of its own: `python -m tests.benchmarks`."""

import subprocess
import sys

for name in (
    "engine",
    "sizes",
    "features",
    "stores",
    "conveyors",
    "long_queues",
    "commands",
    "running",
    "whole_models",
    "floor_plan",
    "editing",
    "forms",
    "experiments",
    "exchange",
    "what_ifs",
):
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
