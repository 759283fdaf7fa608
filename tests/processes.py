"""Finds the program's child processes."""

import os
from contextlib import suppress

import psutil

from modeler.analysis.execution.child_process import CHILD_OPTION


def child_processes(pid=None):
    """Those of the process with this id, or of this one."""
    found = []
    for child in psutil.Process(pid or os.getpid()).children():
        with suppress(psutil.Error):
            found += [child] * (CHILD_OPTION in child.cmdline())
    return found
