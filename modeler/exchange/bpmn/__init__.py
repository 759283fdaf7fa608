"""BPMN 2.0: importing, exporting and simulation parameters."""
