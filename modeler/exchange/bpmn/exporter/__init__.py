"""A model to BPMN, with its simulation parameters as BPSim."""
