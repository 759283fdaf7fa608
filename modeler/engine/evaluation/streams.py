"""Random numbers: one stream for each draw in the model, filled from numpy in blocks."""

from __future__ import annotations

from hashlib import blake2b
from typing import TYPE_CHECKING, Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.errors import Fault
from modeler.engine.evaluation.nodes import Node

if TYPE_CHECKING:
    from modeler.engine.kernel import Kernel

_LARGEST_BLOCK: Final = 4096


@final
class Spring:
    """Blocks start small and grow, so that a large model with a short run draws little in vain."""

    def __init__(self, kernel: Kernel, identity: str, method: str, portion: i64) -> None:
        self.used: i64 = 0
        self.block = vec[float]()
        self.portion = portion
        self.kernel: Final = kernel
        self.identity = identity
        self.method = method
        """Of `numpy.random.Generator`."""
        self.parameters: tuple[float, ...] = ()
        self.generator: Any = None
        self.block_size: i64 = 64

    def shape(self, parameters: tuple[float, ...]) -> None:
        self.block_size = 1 if self.parameters else self.block_size
        self.parameters = parameters
        self.used = len(self.block)

    def take(self) -> vec[float]:
        if self.used >= len(self.block):
            self._fill()
        self.used += self.portion
        return self.block if self.portion >= len(self.block) else self.block[self.used - self.portion : self.used]

    def _fill(self) -> None:
        if self.generator is None:
            from numpy.random import PCG64DXSM, Generator

            seed = int.from_bytes(blake2b(self.identity.encode(), digest_size=16).digest())
            self.generator = Generator(PCG64DXSM(seed))
        numbers = getattr(self.generator, self.method)(*self.parameters, size=self.block_size)
        self.block = vec[float](numbers.astype(float, copy=False))
        self.used = 0
        self.block_size = min(4 * self.block_size, _LARGEST_BLOCK)


class Stream(Node):
    def __init__(self, spring: Spring) -> None:
        self.spring: Final = spring
        self.kernel: Final = spring.kernel
        self.used: i64 = 0
        self.numbers = vec[float]()

    def next(self) -> float:
        self._refuse_onlookers()
        if self.used == len(self.numbers):
            self.numbers = self.spring.take()
            self.used = 0
        number = self.numbers[self.used]
        self.used += 1
        return number

    def _refuse_onlookers(self) -> None:
        if self.kernel.inspecting:
            raise Fault("That depends on a random draw.")
