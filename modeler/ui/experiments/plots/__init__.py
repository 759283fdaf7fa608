"""The plots of the Experiment view."""
