"""A model's simulation parameters, and those of its scenarios, as BPSim 1.0."""
