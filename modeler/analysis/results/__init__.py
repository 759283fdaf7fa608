"""Summarises, arranges and words the results of runs."""
