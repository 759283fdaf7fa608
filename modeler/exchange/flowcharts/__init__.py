"""Flowcharts from draw.io and Visio. Their shapes and connectors are restated as BPMN, and imported as that."""
