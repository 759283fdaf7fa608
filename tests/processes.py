"""Finds the program's child processes."""

import os
from contextlib import suppress

import psutil

from modeler.analysis.execution.child_process import CHILD_OPTION


def child_processes(pid=None):
    """Those of the process with this id, or of this one."""
    found = []
    for child in psutil.Process(pid or os.getpid()).children():
        with suppress(psutil.Error, OSError):  # It has ended, or is still starting.
            # Under wine the command line of another process cannot be read.
            is_ours = child.name().startswith("python") if os.name == "nt" else CHILD_OPTION in child.cmdline()
            found += [child] * is_ours
    return found
