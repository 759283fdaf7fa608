"""What makes a run pause by itself."""

from collections.abc import Callable, Mapping

from modeler.debugger.goals import ANY_TOKEN, ANYWHERE, REACHED, Stop
from modeler.engine.core.block import Block
from modeler.engine.core.flow import Flow
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import RunError, Site
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import ENDED, Token
from modeler.model.checks import check
from modeler.model.data.loader import Data
from modeler.model.edits.elements import added
from modeler.model.elements import blocks
from modeler.model.fields import Pairs
from modeler.model.model import Model

Breakpoints = Mapping[str, str]
"""By the id of a block, the condition that an arriving token must meet; empty for every token."""

_PROBE = "\0condition"


def condition_fault(model: Model, data: Data, condition: str) -> str | None:
    """What is wrong with a breakpoint's condition, checked like any expression of a block. None if nothing is."""
    probe = blocks.Assign(name=_PROBE, set=Pairs({"priority": condition}))
    problems = check(added(model, probe), data) if condition.strip() else []
    mine = (each for each in problems if each.element_id == _PROBE and each.path[:1] == ("set",))
    return next((problem.message for problem in mine if problem.severity == "error"), None)


class BreakpointObserver(Observer):
    """Halts the kernel at a breakpoint, or when a chosen token moves, and leaves the reason in `stop`."""

    def __init__(
        self, simulation: Simulation, breakpoints: Breakpoints, mover: int | None, token: Token | None
    ) -> None:
        """`mover` is as in `Goal`. `token` is the token of that number, which also moves when its batch does."""
        self._simulation, self._breakpoints, self._mover, self._token = simulation, breakpoints, mover, token
        self._tests: dict[str, Callable[[Token | None], object]] = {}
        self._at: dict[tuple[str, Block | None], list[blocks.Block]] = {}
        """The blocks with a breakpoint, by a flow's id and the block that the flow brings a token to."""
        self.stop: Stop | None = None
        view, copies = simulation.view, simulation.view.copies
        self._usual_id, model = copies.usual_id, copies.model
        for block in (model.by_id.get(own) for key in breakpoints for own in copies.ids_of(key)):
            if isinstance(block, blocks.Source | blocks.ProcessStart):
                # No flow leads here, so its tokens are met as they leave.
                for flow in model.flows_from[block.name]:
                    target = view.block(flow.id) or view.block(model.by_name[flow.to].id)
                    self._at.setdefault((flow.id, target), []).append(block)
            elif isinstance(block, blocks.Block):
                for flow in model.flows_to[block.name]:
                    self._at.setdefault((flow.id, view.block(block.id)), []).append(block)
        self.targets = [target for _, target in self._at if target]
        self.watches = bool(breakpoints.get(ANYWHERE))
        self._held = self.watches and self._meets(ANYWHERE, None)

    def serves(self, breakpoints: Breakpoints, mover: int | None) -> bool:
        """Whether the observer can be kept for another goal. It has to be, to remember that a condition held."""
        return (breakpoints, mover) == (self._breakpoints, self._mover)

    def move(self, token: Token, flow: Flow) -> None:
        for block in self._at.get((flow.id, flow.target), ()):
            if self._meets(key := self._usual_id(block.id), token):
                text = f"Breakpoint: token {token.id} is at {block.name}."
                self._halt(Stop("breakpoint", text, key, token.id))
        if self._mover in (ANY_TOKEN, token.id) or (self._token and outermost_carrier(self._token) is token):
            self._halt(REACHED)

    def after_steps(self, at_rest: bool) -> Stop | None:
        if self._token and self._token.state == ENDED:
            self.stop = self.stop or REACHED
        if self.watches and at_rest:
            held, self._held = self._held, self._meets(ANYWHERE, None)
            if self._held and not held:
                self.stop = self.stop or Stop("breakpoint", f"Paused, because {self._breakpoints[ANYWHERE]}.")
        stop, self.stop = self.stop, None
        return stop

    def _meets(self, key: str, token: Token | None) -> bool:
        """Whether a condition holds. One that cannot be worked out halts the run, or one would wait in vain."""
        if not (condition := self._breakpoints[key]):
            return True
        try:
            if key not in self._tests:
                self._tests[key] = self._compile(condition)
            return bool(self._tests[key](token))
        except RunError as error:
            text = f"The condition {condition} cannot be worked out. {error.cause}"
            self._halt(Stop("breakpoint", text, key or None, token.id if token else None))
            return False

    def _compile(self, condition: str) -> Callable[[Token | None], object]:
        snapshot = self._simulation.snapshot
        if fault := condition_fault(snapshot.model, snapshot.data, condition):
            raise Site().error(fault)
        return self._simulation.watch(condition)

    def _halt(self, stop: Stop) -> None:
        self.stop = self.stop or stop
        self._simulation.halt()
