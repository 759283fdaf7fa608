"""Repairs and changeovers. A helper token does each at a hidden activity, so they queue for resources as work does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import mypyc_attr

from modeler.engine.core.block import Block
from modeler.engine.core.flow import Flow
from modeler.engine.tokens.token import MOVING, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel


@mypyc_attr(acyclic=True)
class SideTask:
    """A repair or changeover, done by a helper token. `client` is the token that waits for it, if any."""

    def __init__(self, kernel: Kernel, client: Token | None) -> None:
        self.kernel: Final = kernel
        self.client: Final = client
        self.helper: Final = kernel.tokens.make(0, 0, kernel.clock)
        self.helper.block = self.helper.source = None

    def run(self, way: Flow) -> None:
        self.helper.extras().side_task = self
        self.kernel.send(self.helper, way)

    def note_work(self, is_at_work: bool) -> None:
        """Called when the helper starts or resumes its work, and when that is interrupted."""

    def done(self) -> None:
        raise NotImplementedError

    def call_off(self) -> None:
        helper = self.helper
        if helper.state != MOVING and helper.block is not None:
            helper.block.evict(helper)
        self.dismiss()

    def dismiss(self) -> None:
        self.helper.extras().side_task = None
        self.kernel.forget(self.helper)


@final
class SideTaskDone(Block):
    """The hidden block at which a helper token completes its side task and ends."""

    def arrive(self, token: Token, flow: Flow) -> None:
        side_task = token.extras().side_task
        assert side_task is not None
        side_task.done()
        side_task.dismiss()
