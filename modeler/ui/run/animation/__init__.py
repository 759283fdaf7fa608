"""Draws a run over the diagram: tokens, counts, gauges and the heat map."""
