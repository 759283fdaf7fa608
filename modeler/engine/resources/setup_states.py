"""What a unit of a resource, or a place of an activity, is set up for."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64


@final
class SetupState:
    """The setup of one unit or place, and how far it is through its minimum run."""

    def __init__(self) -> None:
        self.key: object = None
        """What it is set up for, or None."""
        self.run_left: i64 = 0
        """The pieces of its minimum run that have yet to start."""
        self.half_done_for: i64 = 0
        """The id of the token whose changeover was paused here, until that resumes or another begins."""
