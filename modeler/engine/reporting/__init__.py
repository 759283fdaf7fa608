"""Reads a run without changing it: results, reasons for waiting, tokens and activations. Not compiled."""
