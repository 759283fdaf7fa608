"""Writes what was found in a log as the elements of a model."""
