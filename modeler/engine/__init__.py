"""The simulator. `simulation.Simulation` is the way in; the modules under it are compiled with mypyc."""
