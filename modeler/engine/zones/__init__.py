"""Zones: who may enter, and what their members add up to."""
