"""Fits the content of a report on pages and slides. Lengths are in points."""
