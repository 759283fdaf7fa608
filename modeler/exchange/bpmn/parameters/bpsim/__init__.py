"""The simulation parameters of BPSim 1.0, and the few that 2.0 adds to times."""
