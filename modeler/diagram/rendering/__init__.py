"""Turns shapes and flows into drawing primitives, which the canvas paints and the SVG export writes."""
