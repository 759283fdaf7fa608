"""Process Modeler: draw a process, simulate it, and see why things wait."""
