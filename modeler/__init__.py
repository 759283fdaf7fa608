"""Process Modeler: draw a process, simulate it, and see why things wait."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from modeler.api import (
        ModelError,
        RunError,
        Study,
        WorkerError,
        build,
        import_diagram,
        import_log,
        load,
        plain,
        rows,
    )

__version__ = "0.1.0"
__all__ = [
    "ModelError",
    "RunError",
    "Study",
    "WorkerError",
    "build",
    "import_diagram",
    "import_log",
    "load",
    "plain",
    "rows",
]


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that `import modeler` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'modeler' has no attribute {name!r}")
    from modeler import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
