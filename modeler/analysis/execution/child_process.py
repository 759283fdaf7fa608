"""A child process, with a pipe to it.

It is started with `subprocess`. `multiprocessing`, and Pebble on top of it, would run the user's script again in it.
They and loky also leave a helper process behind, and loky gives up all its workers when one dies.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path
from pkgutil import resolve_name
from subprocess import DEVNULL

import modeler

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

__all__ = ["CHILD_OPTION", "ChildProcess", "Connection", "main"]

CHILD_OPTION = "--child-process"
"""The first argument of a child. A frozen application, which is its own Python, must then call `main`."""


class ChildProcess:
    """A process that runs `serve`, a module's function, on the far end of a pipe. It never outlives this object.

    Only the child has the far end, so its death at any moment closes the pipe. Ctrl+C does not reach it.
    """

    def __init__(self, serve: Callable[[Connection], None]) -> None:
        self.pipe, far_end = Pipe()
        self._parent_sentinel, far_sentinel = Pipe()
        """Nothing is sent on it. It closes when this process ends, however that happens."""
        with far_end, far_sentinel:
            self.process = _start(f"{serve.__module__}:{serve.__name__}", [far_end.fileno(), far_sentinel.fileno()])

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.pipe.close()
        self._parent_sentinel.close()


def _start(function: str, handles: list[int]) -> subprocess.Popen[bytes]:
    command = [*_python(), CHILD_OPTION, function, *map(str, handles)]
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}  # Else each worker would start a thread for each core.
    if sys.platform == "win32":
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        inherited, own_group = subprocess.STARTUPINFO(), subprocess.CREATE_NEW_PROCESS_GROUP
        inherited.lpAttributeList["handle_list"] = handles
        return subprocess.Popen(command, env=environment, stdin=DEVNULL, startupinfo=inherited, creationflags=own_group)
    return subprocess.Popen(command, env=environment, stdin=DEVNULL, pass_fds=handles, process_group=0)


def _python() -> list[str]:
    """The command that calls `main` with the same libraries as this process has."""
    if getattr(sys, "frozen", False):
        return [sys.executable]
    # An empty entry stands for the current folder, where a file such as random.py would be run as the library.
    path = [*map(os.fspath, filter(None, sys.path)), str(Path(modeler.__file__).parent.parent)]
    return [sys.executable, "-c", f"import sys; sys.path[:] = {path!a}; from {__name__} import main; main()"]


def main() -> None:
    """The program of a child."""
    function, pipe, sentinel = sys.argv[2:]
    threading.Thread(target=_exit_when_closed, args=[Connection(int(sentinel))], daemon=True).start()
    with suppress(EOFError, ConnectionError):
        resolve_name(function)(Connection(int(pipe)))


def _exit_when_closed(sentinel: Connection) -> None:
    with suppress(EOFError, OSError):
        sentinel.recv_bytes()
    os._exit(1)
