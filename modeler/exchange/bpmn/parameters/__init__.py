"""Reads the simulation parameters of a BPMN file: BPSim's and BIMP's."""
