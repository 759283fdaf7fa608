"""Finds the lines along which flows are drawn."""
