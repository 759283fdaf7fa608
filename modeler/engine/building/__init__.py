"""Turns a model into the objects of a run. It runs once for each, so it is not compiled."""
