"""Kept apart from the jobs, so that a command can catch this without loading the engine."""


class WorkerError(Exception):
    """Workers cannot be reached, or keep dying."""
