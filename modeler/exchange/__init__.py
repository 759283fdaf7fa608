"""Diagrams and event logs in; BPMN, event logs and reports out."""
