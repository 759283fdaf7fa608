"""Random numbers: one stream for each draw in the model, filled from numpy in blocks."""

from __future__ import annotations

from hashlib import blake2b
from math import nan
from typing import TYPE_CHECKING, Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.errors import Fault

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel

_LARGEST_BLOCK: Final = 4096


@final
class Stream:
    """The random numbers of one draw in the model, seeded from `identity` and generated in blocks.

    Blocks start small and grow, so that a large model with a short run draws little in vain.
    """

    def __init__(self, kernel: Kernel, identity: str, method: str) -> None:
        self.kernel: Final = kernel
        self.used: i64 = 0
        self.block = vec[float]()
        self.identity = identity
        self.method = method
        """The name of the method of `numpy.random.Generator` that fills a block."""
        self.parameters: tuple[float, ...] = ()
        self.a = self.b = nan
        self.generator: Any = None
        self.block_size: i64 = 64

    def next(self) -> float:
        self._refuse_inspection()
        if self.used == len(self.block):
            self._fill()
        number = self.block[self.used]
        self.used += 1
        return number

    def shaped(self, a: float, b: float) -> float:
        """Returns the next number of a method that takes shape parameters; `b` is 0 if it takes only one.

        A change of parameters discards the rest of the block.
        """
        self._refuse_inspection()
        if a != self.a or b != self.b:
            self.block_size = 1 if self.parameters else self.block_size
            self.a, self.b, self.parameters = a, b, (a, b) if b else (a,)
            self.used = len(self.block)
        return self.next()

    def _refuse_inspection(self) -> None:
        if self.kernel.inspecting:
            raise Fault("That depends on a random draw.")

    def _fill(self) -> None:
        if self.generator is None:
            from numpy.random import PCG64DXSM, Generator

            seed = int.from_bytes(blake2b(self.identity.encode(), digest_size=16).digest())
            self.generator = Generator(PCG64DXSM(seed))
        numbers = getattr(self.generator, self.method)(*self.parameters, size=self.block_size)
        self.block = vec[float](numbers.astype(float, copy=False))
        self.used = 0
        self.block_size = min(4 * self.block_size, _LARGEST_BLOCK)
