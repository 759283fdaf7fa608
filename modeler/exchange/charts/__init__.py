"""Charts as SVG, for reports and for the fitting dialog."""
