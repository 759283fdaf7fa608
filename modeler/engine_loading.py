"""Chooses between the compiled engine and its source, and changes to the compiled one in a running program.

The engine's modules are imported as they are needed, and compiled and interpreted ones cannot be mixed. So a process
that began before the engine was compiled keeps to the source until `reload_engine`.
"""

import sys
from importlib import import_module, invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES, SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

_FOLDER = Path(__file__).parent / "engine"
_PLAIN_DATA = ("modeler.engine.errors", "modeler.engine.reporting.results")
"""The engine's modules whose objects outlive a run. They are never compiled, nor imported again."""


def is_built() -> bool:
    """Whether the compiled engine is there. Its shared library is the last of its files to come, the first to go."""
    return any((_FOLDER / f"native__mypyc{suffix}").exists() for suffix in EXTENSION_SUFFIXES)


def is_compiled() -> bool:
    """Whether this process uses the compiled engine."""
    return _source_finder not in sys.path_hooks and is_built()


def choose_engine() -> None:
    """Has the engine imported from its source from now on, unless the compiled one is there."""
    if _source_finder in sys.path_hooks:
        sys.path_hooks.remove(_source_finder)
    if not is_built():
        sys.path_hooks.insert(0, _source_finder)
    for folder in [folder for folder in sys.path_importer_cache if Path(folder).is_relative_to(_FOLDER)]:
        del sys.path_importer_cache[folder]


def _source_finder(folder: str) -> FileFinder:
    if getattr(sys, "frozen", False) or not Path(folder).is_relative_to(_FOLDER):
        raise ImportError("This is for another of the path hooks.")
    return FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


def reload_engine() -> None:
    """Imports the engine again, and points the names that other modules took from it to the new one.

    No run may be open, and no other thread may be using the engine.
    """
    old = _modules_to_replace()
    for name in old:
        package, _, last = name.rpartition(".")
        delattr(sys.modules[package], last)
        del sys.modules[name]
    choose_engine()
    invalidate_caches()
    successors: dict[int, object] = {}
    for name, module in old.items():
        new = successors[id(module)] = import_module(name)
        for key, value in vars(module).items():
            if getattr(value, "__module__", None) in old and hasattr(new, key):
                successors[id(value)] = getattr(new, key)
    for module in _own_modules().values():
        names = vars(module)
        names.update({key: successors[id(value)] for key, value in names.items() if id(value) in successors})


def _own_modules() -> dict[str, ModuleType]:
    return {name: module for name, module in sys.modules.copy().items() if name.startswith("modeler.")}


def _modules_to_replace() -> dict[str, ModuleType]:
    """The engine's modules, and those that extend one of its classes."""

    def is_replaced(name: str) -> bool:
        return name.startswith("modeler.engine.") and name not in _PLAIN_DATA

    def extends_engine(module: ModuleType) -> bool:
        own = (each for each in vars(module).values() if isinstance(each, type) and each.__module__ == module.__name__)
        return any(is_replaced(base.__module__) for kind in own for base in kind.__mro__)

    plain = {name: module for name, module in _own_modules().items() if not hasattr(module, "__path__")}
    return {name: module for name, module in plain.items() if is_replaced(name) or extends_engine(module)}
