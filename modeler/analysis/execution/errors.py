"""The error of workers, kept apart from the jobs so that a command can catch it without loading the engine."""


class WorkerError(Exception):
    """Workers cannot be reached, or keep dying."""
