"""The simulator. `simulation.Simulation` is the way in; the modules under it are compiled with mypyc."""

from modeler.engine_loading import choose_engine

choose_engine()
