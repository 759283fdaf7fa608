"""Flows between blocks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

import msgspec

from modeler.model.elements.base import Consumes, Cost, Element, Preempt, Priority, Requests, Suspendable
from modeler.model.elements.blocks import Outlet
from modeler.model.fields import (
    NO_PAIRS,
    Condition,
    Count,
    Drawn,
    Duration,
    Expression,
    Help,
    NotNegative,
    OnlyIf,
    Pairs,
    PerToken,
    Point,
    Quick,
    RefersTo,
    Tab,
)

_OF_EVENT = OnlyIf("outlet", "event")


class Flow(Element, frozen=True, kw_only=True):
    """Leads tokens from an outlet of one block to another block."""

    needs_name = False

    name: Annotated[str, Quick, Help("Optional. Unique in the model.")] = ""
    caption: Annotated[str, Help("Shown beside a flow that has no name. Several may have the same, such as Yes.")] = ""
    from_: Annotated[str, Drawn, RefersTo("blocks"), Help("The block that it leaves.")] = msgspec.field(name="from")
    to: Annotated[str, Drawn, RefersTo("blocks"), Help("The block that it leads to.")]
    outlet: Annotated[Outlet, Quick, Help("Which tokens take it: those that are done, or those that leave early.")] = (
        "out"
    )
    after: Annotated[
        Expression | None,
        PerToken,
        Duration,
        Quick,
        _OF_EVENT,
        Help("The event happens this long after the token came to the block, unless it is done by then."),
    ] = None
    message: Annotated[
        str | None, Quick, _OF_EVENT, Help("Instead: the event happens when the message of this name comes.")
    ] = None
    interrupts: Annotated[
        bool, Quick, _OF_EVENT, Help("The token leaves by this flow. Otherwise it stays, and a copy takes the flow.")
    ] = True
    repeats: Annotated[
        bool, Quick, _OF_EVENT, Help("An event that does not interrupt happens again, as a daily reminder does.")
    ] = False
    limit: Annotated[
        Expression | None, PerToken, Count, Quick, _OF_EVENT, Help("The most times that it happens.", "At most")
    ] = None
    when: Annotated[
        Expression | None,
        PerToken,
        Condition,
        Quick,
        Help("A token takes the first flow whose condition holds. An event applies only to those for which it does."),
    ] = None
    chance: Annotated[
        Expression | None, PerToken, NotNegative, Quick, Help("Its share of the tokens in percent, or any weight.")
    ] = None
    count: Annotated[Expression, PerToken, Count, Tab("Split"), Help("From a split: how many tokens take it.")] = 1
    labels: Annotated[Pairs, PerToken, Tab("Split"), Help("From a split: set on each copy that takes it.")] = NO_PAIRS
    duration: Annotated[Expression | None, PerToken, Duration, Quick, Tab("Task"), Help("How long the way takes.")] = (
        None
    )
    is_wait: Annotated[
        bool,
        Tab("Task"),
        Help("Its time counts as blocked and not as work, as when a reply is awaited.", "Count as waiting"),
    ] = False
    cost: Cost = None
    resources: Requests = ()
    consumes: Consumes = ()
    priority: Priority = None
    preempt: Preempt = None
    suspendable: Suspendable = True
    bends: Annotated[tuple[Point, ...], Drawn, Help("The corners of its line. If empty, it is routed.")] = ()

    def __post_init__(self) -> None:
        """Leaves the id empty. A flow's default id depends on the other flows, so the model gives it."""

    @property
    def label(self) -> str:
        return self.name or f"{self.from_} → {self.to}"

    @property
    def is_timed(self) -> bool:
        """Whether the flow has a duration, a cost, resources or materials, and so works as an activity."""
        return self.duration is not None or self.cost is not None or bool(self.resources or self.consumes)


def by_outlet(flows: Iterable[Flow]) -> dict[str, list[Flow]]:
    found: dict[str, list[Flow]] = {}
    for flow in flows:
        found.setdefault(flow.outlet, []).append(flow)
    return found


def default_flow_ids(flows: Iterable[Flow], block_ids: Mapping[str, str]) -> Iterator[str]:
    """An id for each flow, made of its ends' ids so that renaming a block leaves it as it is."""
    seen: Counter[str] = Counter()
    for flow in flows:
        way = f"{block_ids.get(flow.from_, flow.from_)}>{block_ids.get(flow.to, flow.to)}:{flow.outlet}"
        seen[way] += 1
        yield f"{way}:{seen[way]}"
