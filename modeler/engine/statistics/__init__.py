"""Levels, tallies and the sets of them that blocks, zones, resources and cases keep."""
