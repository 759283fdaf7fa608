"""Has Qt paint part of a report in a process of its own, which needs no display and leaves this one free of Qt."""

from functools import partial
from importlib import import_module

from modeler.analysis.execution.child_process import ChildProcess
from modeler.exchange.tasks import serve


def painted(module: str, function: str, *arguments: object) -> object:
    """What a function of a module of `modeler.ui.exchange` returns. None if Qt cannot start."""
    child = ChildProcess(serve)
    try:
        child.pipe.send(partial(_called, module, function, *arguments))
        return child.pipe.recv()
    except (EOFError, OSError):
        return None
    finally:
        child.stop()


def _called(module: str, function: str, *arguments: object) -> object:
    return getattr(import_module(f"modeler.ui.exchange.{module}"), function)(*arguments)
