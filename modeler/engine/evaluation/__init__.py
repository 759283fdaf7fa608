"""Expressions as trees of small typed nodes."""
