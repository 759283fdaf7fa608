"""The docks beside the canvas: the palette, the outline, problems and find."""
