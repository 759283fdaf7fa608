"""A child process, with a pipe to it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any

_TRACKER: Any = vars(resource_tracker)["_resource_tracker"]
"""Spawning starts this helper process, which has no public way to be stopped, and would stay for good."""
_children: set["ChildProcess"] = set()

_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # Else a file such as random.py in the current folder would be run as the library.
    "OPENBLAS_NUM_THREADS": "1",  # Else each worker would start a thread for each core.
}


class ChildProcess:
    """A process that runs `serve` on the far end of a pipe, and never outlives this one."""

    _owns_tracker = False

    def __init__(self, serve: Callable[[Connection], None]) -> None:
        context = multiprocessing.get_context("spawn")
        if not _children:
            ChildProcess._owns_tracker = _TRACKER._fd is None
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_live, args=(serve, far_end), daemon=True)
        with far_end, _ready_to_spawn():
            self.process.start()
        _children.add(self)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        _children.discard(self)
        if ChildProcess._owns_tracker and not _children:
            _TRACKER._stop()


@contextmanager
def _ready_to_spawn() -> Iterator[None]:
    """Hides the main script and sets a child's environment while it is spawned.

    A spawned process first imports its parent's main script, which would run a user's experiment all over again.
    """
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    added = _ENVIRONMENT.keys() - os.environ.keys()
    os.environ.update({name: _ENVIRONMENT[name] for name in added})
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        for name in added:
            del os.environ[name]


def _live(serve: Callable[[Connection], None], pipe: Connection) -> None:
    multiprocessing.current_process().daemon = False  # Else it could have no workers of its own.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which then stops its workers.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        serve(pipe)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
