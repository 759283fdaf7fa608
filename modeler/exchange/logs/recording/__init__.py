"""Follows the work of a run, for its event log and for the comparison with a real one."""
