"""The latest changes of one unit's state, for the Gantt chart."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

if TYPE_CHECKING:
    from modeler.engine.tokens.token import Token

_CHUNK: Final = 80
"""The numbers in a chunk, which are two for each change."""
_MOST_CHUNKS: Final = 50
_BLOCK_SHIFT: Final = 4
_TOKEN_SHIFT: Final = 24


@final
class UnitHistory:
    """At least the latest 2,000 changes of a unit. Each is a tick, and a code for the state, the holder and its block.

    Full chunks are bytes, which cost the garbage collector nothing and are shared by all checkpoints.
    """

    def __init__(self, block_names: list[str]) -> None:
        self.tick: float = 0.0
        self.code: i64 = -1
        """This and `tick` are the latest change, which is in no chunk yet. -1 before the first."""
        self.size: i64 = 0
        self.open_chunk: Final = vec[i64]([0] * _CHUNK)
        self.block_names: Final = block_names
        """The names of the run's blocks, by `Block.history_number`."""
        self.chunks: Final[deque[bytes]] = deque(maxlen=_MOST_CHUNKS)
        self.has_forgotten = False

    def record(self, now: float, state: i64, holder: Token | None) -> None:
        code = state
        if holder is not None:
            code |= holder.id << _TOKEN_SHIFT
            if holder.block is not None:
                if not holder.block.history_number:
                    holder.block.history_number = len(self.block_names)
                    self.block_names.append(holder.block.name)
                code |= holder.block.history_number << _BLOCK_SHIFT
        if code != self.code:
            if now != self.tick and self.code >= 0:
                self._store_latest()
            self.tick, self.code = now, code

    def _store_latest(self) -> None:
        at = self.size
        self.open_chunk[at], self.open_chunk[at + 1] = i64(self.tick), self.code
        self.size = (at + 2) % _CHUNK
        if not self.size:
            self.has_forgotten = len(self.chunks) == _MOST_CHUNKS
            self.chunks.append(bytes(memoryview(self.open_chunk)))

    def changes(self) -> list[tuple[float, int, int, str]]:
        """Each change in order: its tick, the state, and the id and block of the holder."""
        numbers: list[int] = memoryview(b"".join(self.chunks)).cast("q").tolist()
        numbers.extend(self.open_chunk[: self.size])
        found = [self._decoded(float(numbers[at]), numbers[at + 1]) for at in range(0, len(numbers), 2)]
        return found if self.code < 0 else [*found, self._decoded(self.tick, self.code)]

    def _decoded(self, tick: float, code: i64) -> tuple[float, int, int, str]:
        block = self.block_names[(code & ((1 << _TOKEN_SHIFT) - 1)) >> _BLOCK_SHIFT]
        return tick, code & ((1 << _BLOCK_SHIFT) - 1), code >> _TOKEN_SHIFT, block
