"""Edits of a model that need its geometry."""
