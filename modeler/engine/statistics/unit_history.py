"""The latest changes of each unit's state, for the Gantt chart."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

if TYPE_CHECKING:
    from modeler.engine.tokens.token import Token

_CHUNK: Final = 80
"""The numbers in a chunk, which are two for each change."""
_MOST_CHUNKS: Final = 50
_PENDING_PER_UNIT: Final = 48
"""The numbers that are kept pending, which are three for each change."""
_MOST_PENDING: Final = 3 * 32_768
_BLOCK_SHIFT: Final = 4
_TOKEN_SHIFT: Final = 24


@final
class UnitHistories:
    """The histories of all units of a run. A change is a tick, and a code for the state, the holder and its block.

    Changes are noted in a row and sorted out later, since in a large model a unit's own history is not in the cache.
    """

    def __init__(self) -> None:
        self.size: i64 = 0
        self.pending = vec[i64]()
        self.histories = vec[UnitHistory]()
        self.block_names: Final = [""]
        """The names of the run's blocks, by `Block.history_number`."""

    def add_unit(self) -> i64:
        """Returns the number of its history."""
        self.histories = append(self.histories, UnitHistory(self.block_names))
        return len(self.histories) - 1

    def record(self, number: i64, now: i64, state: i64, holder: Token | None) -> None:
        code = state
        if holder is not None:
            code |= holder.id << _TOKEN_SHIFT
            if holder.block is not None:
                if not holder.block.history_number:
                    holder.block.history_number = len(self.block_names)
                    self.block_names.append(holder.block.name)
                code |= holder.block.history_number << _BLOCK_SHIFT
        if self.size == len(self.pending):
            self._make_room()
        at, pending = self.size, self.pending
        pending[at], pending[at + 1], pending[at + 2] = number, now, code
        self.size = at + 3

    def _make_room(self) -> None:
        self._sort_out()
        room = min(_PENDING_PER_UNIT * len(self.histories), _MOST_PENDING)
        if len(self.pending) < room:
            self.pending = vec[i64]([0] * room)

    def _sort_out(self) -> None:
        pending, histories = self.pending, self.histories
        for at in range(i64(0), self.size, 3):
            histories[pending[at]].record(pending[at + 1], pending[at + 2])
        self.size = 0

    def of(self, number: i64) -> UnitHistory:
        self._sort_out()
        return self.histories[number]


@final
class UnitHistory:
    """At least the latest 2,000 changes of a unit.

    Full chunks are bytes, which cost the garbage collector nothing and are shared by all checkpoints.
    """

    def __init__(self, block_names: list[str]) -> None:
        self.tick: i64 = 0
        self.code: i64 = -1
        """This and `tick` are the latest change, which is in no chunk yet. -1 before the first."""
        self.size: i64 = 0
        self.open_chunk: Final = vec[i64]([0] * _CHUNK)
        self.block_names: Final = block_names
        self.chunks: Final[deque[bytes]] = deque(maxlen=_MOST_CHUNKS)
        self.has_forgotten = False

    def record(self, now: i64, code: i64) -> None:
        if code != self.code:
            if now != self.tick and self.code >= 0:
                self._store_latest()
            self.tick, self.code = now, code

    def _store_latest(self) -> None:
        at = self.size
        self.open_chunk[at], self.open_chunk[at + 1] = self.tick, self.code
        self.size = (at + 2) % _CHUNK
        if not self.size:
            self.has_forgotten = len(self.chunks) == _MOST_CHUNKS
            self.chunks.append(bytes(memoryview(self.open_chunk)))

    def changes(self) -> list[tuple[float, int, int, str]]:
        """Each change in order: its tick, the state, and the id and block of the holder."""
        numbers: list[int] = memoryview(b"".join(self.chunks)).cast("q").tolist()
        numbers.extend(self.open_chunk[: self.size])
        found = [self._decoded(float(numbers[at]), numbers[at + 1]) for at in range(0, len(numbers), 2)]
        return found if self.code < 0 else [*found, self._decoded(float(self.tick), self.code)]

    def _decoded(self, tick: float, code: i64) -> tuple[float, int, int, str]:
        block = self.block_names[(code & ((1 << _TOKEN_SHIFT) - 1)) >> _BLOCK_SHIFT]
        return tick, code & ((1 << _BLOCK_SHIFT) - 1), code >> _TOKEN_SHIFT, block
