"""What a unit of a resource, or a place of an activity, is set up for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

if TYPE_CHECKING:
    from modeler.engine.resources.pools import Pool


@final
class ResourceSet:
    """The resources of some pools, which tells without hashing whether a pool is of one of them."""

    def __init__(self, pools: list[Pool]) -> None:
        numbers = {pool.resource_number for pool in pools}
        self.flags: Final = vec[u8]([int(number in numbers) for number in range(max(numbers, default=-1) + 1)])

    def has(self, pool: Pool) -> bool:
        number = pool.resource_number
        return number < len(self.flags) and self.flags[number] != 0


class SetupState:
    """What a place is set up for, and how far it is through its minimum run. It is also the base of `Unit`."""

    def __init__(self) -> None:
        self.setup_key: object = None
        """What it is set up for, or None."""
        self.run_left: i64 = 0
        """The pieces of its minimum run that have yet to start."""
        self.half_done_for: i64 = 0
        """The id of the token whose changeover was paused here, until that resumes or another begins."""

    def next_held(self) -> SetupState | None:
        """The next one that the same token holds for the same work."""
        return None
