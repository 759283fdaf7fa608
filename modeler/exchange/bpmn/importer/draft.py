"""A model in the making: a graph that can be rewired, unlike the model itself."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from modeler.exchange.bpmn.importer.diagram import Node, Scope, Sequence
from modeler.exchange.imported import Verdict
from modeler.model.elements.blocks import Block, Decide, Outlet, ProcessStart, Receive, Source

Waiting = Literal["family", "parallel", "inclusive", "process"]


@dataclass(eq=False)
class Step:
    """A node of the draft, which becomes a block."""

    kind: type[Block]
    name: str
    """The name wanted for the block, not yet made unique."""
    node: Node
    """The BPMN node that the step stands for, or that of the step that it helps."""
    helps: Step | None = None
    side: int = 0
    """Where a helper goes beside the step that it helps: -1 is before it, 1 after it, and 0 below it."""
    fields: dict[str, Any] = field(default_factory=dict)
    ins: list[Link] = field(default_factory=list)
    outs: list[Link] = field(default_factory=list)
    is_guess: bool = False
    """Whether the step's duration is a default, as the file gives none."""
    joins: Waiting | None = None
    receives: list[str] = field(default_factory=list)
    """The messages that it waits for, in Receive blocks that are yet to be added."""
    sends: list[tuple[str, str]] = field(default_factory=list)
    """The `message` and the `to` of each Send block that is yet to be added."""
    asks: bool = False
    """Whether it sends its messages before it waits for any."""
    catches: list[str] = field(default_factory=list)
    """The messages that set off a boundary event."""
    remarks: list[tuple[Verdict, str]] = field(default_factory=list)

    key: int = field(default_factory=count().__next__, init=False)

    @property
    def mention(self) -> str:
        """Stands for the step's name in a remark, until `with_names` puts in the name that its block gets."""
        return f'"\0{self.key}\0{self.name}\0"'

    @property
    def is_start(self) -> bool:
        return self.kind in (Source, ProcessStart) or (self.kind is Receive and not self.ins)

    @property
    def onward(self) -> list[Link]:
        return [link for link in self.outs if link.outlet == "out"]

    def stop_waiting(self) -> None:
        """Lets tokens pass at once, if all that the step does is wait for a message that has already come."""
        if self.node.kind in ("intermediateCatchEvent", "receiveTask") and self.is_guess:
            self.kind, self.fields, self.is_guess = Decide, {}, False


def with_names(text: str, names: Mapping[int, str]) -> str:
    """A remark with the names of the steps that it mentions. `names` has those of blocks, by their step's key."""
    return re.sub(r"\0(\d+)\0([^\0]*)\0", lambda found: names.get(int(found[1]), found[2]), text)


@dataclass(eq=False)
class Link:
    """An edge of the draft, which becomes a flow."""

    source: Step
    target: Step
    sequence: Sequence | None = None
    outlet: Outlet = "out"
    name: str = ""
    fields: dict[str, Any] = field(default_factory=dict)

    @property
    def is_default(self) -> bool:
        return self.sequence is not None and self.sequence.is_default

    @property
    def is_beside(self) -> bool:
        """Whether it is that of an event that does not interrupt."""
        return self.fields.get("interrupts") is False

    def start_at(self, source: Step) -> None:
        self.source.outs.remove(self)
        self.source = source
        source.outs.append(self)

    def end_at(self, target: Step) -> None:
        self.target.ins.remove(self)
        self.target = target
        target.ins.append(self)


def connect(source: Step, target: Step, outlet: Outlet = "out", **fields: Any) -> Link:
    link = Link(source, target, outlet=outlet, fields=fields)
    source.outs.append(link)
    target.ins.append(link)
    return link


@dataclass(eq=False)
class Page:
    """The steps of one process. Those of all pools share the model's main page."""

    scope: Scope
    title: str
    process: str | None
    """The name of the page's process in the model; None for the main page."""
    steps: list[Step] = field(default_factory=list)
    set_aside: list[Node] = field(default_factory=list)
    """The nodes that no token can come to, which are drawn as notes."""
    is_interruptible: bool = False
    """Whether an event on a step that calls it can end it."""

    def helper(self, step: Step, side: int, kind: type[Block], name: str, **fields: Any) -> Step:
        """Adds a step that BPMN leaves implicit, and returns it, not yet connected."""
        self.steps.append(made := Step(kind, name, step.node, step, side, fields))
        return made

    def before(self, step: Step, kind: type[Block], name: str, **fields: Any) -> Step:
        made = self.helper(step, -1, kind, name, **fields)
        for link in list(step.ins):
            link.end_at(made)
        connect(made, step)
        return made

    def after(self, step: Step, kind: type[Block], name: str, **fields: Any) -> Step:
        made = self.helper(step, 1, kind, name, **fields)
        for link in step.onward:
            link.start_at(made)
        connect(step, made)
        return made
