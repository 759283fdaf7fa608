"""Scenarios as differences from a base model: applying, recording, listing and reverting them."""
