"""Process Modeler: draw a process, simulate it, and see why things wait."""

__version__ = "0.1.0"
