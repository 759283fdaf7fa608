"""Event logs: read into a first model, and written from a run."""
